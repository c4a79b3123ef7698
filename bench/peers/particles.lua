-- The assembly workloads for LuaJIT, on the same columns as the baseline.

local ffi = require("ffi")
local folder = ...
local header = assert(io.open(folder .. "/pool.h"))
ffi.cdef((header:read("*a"):gsub("\n#[^\n]*", "")))
header:close()

local band, rshift, tobit, bxor = bit.band, bit.rshift, bit.tobit, bit.bxor
local pointer = ffi.typeof("struct Particles*")

-- The draws of random.hpp. Products are 64-bit, or they would be made in floating point.
local function roll(counter)
  counter = tobit(bxor(counter, rshift(counter, 16)) * 0x7feb352dLL)
  return rshift(tobit(bxor(counter, rshift(counter, 15)) * 0x846ca68bLL), 8)
end

local function jitter(bits, reach)
  local scaled = tobit(bits * (2LL * reach + 1))
  return rshift(scaled, 24) - reach, band(scaled, 0xffffff)
end

local function take_draws(pool, count)
  local first = tobit(pool.draws)
  pool.draws = tobit(first + count)
  return first
end

local function emit(pool, births, yvel, xvel_jitter, yvel_jitter, age_jitter)
  local xpos, ypos, xvels, yvels, ages = pool.xpos, pool.ypos, pool.xvel, pool.yvel, pool.age
  local draws = tobit(take_draws(pool, births) - pool.count)
  for i = pool.count, pool.count + births - 1 do
    local across, rest = jitter(roll(draws + i), xvel_jitter)
    local up, last = jitter(rest, yvel_jitter)
    xpos[i], ypos[i], xvels[i], yvels[i], ages[i] = 400, 550, across, yvel + up, 1 + jitter(last, age_jitter)
  end
  pool.count = pool.count + births
end

-- Without a branch, which would leave the trace at each death.
local function move_and_reap(pool, gravity, lifetime)
  local xpos, ypos, xvels, yvels, ages = pool.xpos, pool.ypos, pool.xvel, pool.yvel, pool.age
  local kept = 0
  gravity, lifetime = tobit(gravity), tobit(lifetime)
  for i = 0, pool.count - 1 do
    local xvel, yvel, age = xvels[i], yvels[i], ages[i]
    xpos[kept], ypos[kept] = tobit(xpos[i] + xvel), tobit(ypos[i] + yvel)
    xvels[kept], yvels[kept], ages[kept] = xvel, tobit(yvel + gravity), tobit(age + 1)
    kept = tobit(kept + rshift(age - lifetime, 31))
  end
  pool.count = kept
end

local kernels = {}

function kernels.ballistic(address)
  local pool = ffi.cast(pointer, address)
  local xpos, ypos, xvel, yvel, age = pool.xpos, pool.ypos, pool.xvel, pool.yvel, pool.age
  for i = 0, pool.count - 1 do
    xpos[i], ypos[i] = tobit(xpos[i] + xvel[i]), tobit(ypos[i] + yvel[i])
    yvel[i], age[i] = tobit(yvel[i] + 1), tobit(age[i] + 1)
  end
end

function kernels.fountain(address)
  local pool = ffi.cast(pointer, address)
  local firing, draws = 0, take_draws(pool, pool.emitters)
  for i = 0, pool.emitters - 1 do firing = tobit(firing + rshift(roll(draws + i) - 0x400000, 31)) end
  emit(pool, firing, -14, 4, 3, 0)
  move_and_reap(pool, 1, 24)
end

function kernels.embers(address)
  local pool = ffi.cast(pointer, address)
  emit(pool, pool.emitters, -6, 5, 2, 25)
  move_and_reap(pool, 0, 40)
end

function kernels.flicker(address)
  local pool = ffi.cast(pointer, address)
  local xpos, ypos, frames, age = pool.xpos, pool.ypos, pool.frame, pool.age
  local draws = take_draws(pool, pool.count)
  for i = 0, pool.count - 1 do
    local across, rest = jitter(roll(draws + i), 2)
    local down, last = jitter(rest, 2)
    local frame = tobit(frames[i] + rshift(last - 0x333333, 31))
    xpos[i], ypos[i], age[i] = tobit(xpos[i] + across), tobit(ypos[i] + down), tobit(age[i] + 1)
    frames[i] = band(frame, bit.arshift(frame - 6, 31))
  end
end

return kernels
