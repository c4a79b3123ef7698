#!/usr/bin/env bash
# Runs one of the programs of examples/embedding, and checks it against the command.
#   examples_test.sh BUILD-FOLDER CHECK
set -euo pipefail
bin=$1/bin
lib=$1/lib
root=$(cd "$(dirname "$0")/../.." && pwd)
fountain=$root/examples/fountain.toml
demo=$root/examples/spark-demo.toml
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Drivers and SDL keep memory until the process ends.
export ASAN_OPTIONS=detect_leaks=0

fail() {
  echo "$*" >&2
  exit 1
}

# refused STATUS REASON COMMAND...
refused() {
  local status=0
  "${@:3}" 2>err || status=$?
  [[ $status == "$1" && $(<err) == *"$2"* ]] || fail "expected status $1 and '$2', got $status and: $(<err)"
}

pixels() { ffmpeg -v error -i "$1" -f rawvideo -pix_fmt rgb24 -; }

check_minimal() {
  local source=$root/examples/embedding/minimal.c
  [[ $("$bin/minimal" | sort -u | wc -l) -gt 90 ]] || fail "the sparks did not spread"
  [[ $(wc -l <"$source") -le 20 ]] || fail "minimal.c is over 20 lines"
  [[ ! -f $root/README.md || $(<"$root/README.md") == *"$(<"$source")"* ]] || fail "README.md does not hold minimal.c"
}

check_brick() {
  "$bin/brick_sparks" >screen
  for color in '*' + o; do head -n -1 screen | grep -qF "$color" || fail "no spark is drawn as $color"; done
  # Three generators clone every other frame, and a spark is there for 35 frames.
  read -r sparks _ < <(tail -n 1 screen)
  ((sparks > 35 && sparks < 70)) || fail "there are $sparks sparks"
}

check_sdl() {
  cat >squares.toml <<'EOF'
size = [64, 48]
background = "#0000ff"
list = [{ name = "all" }]
[[sprite]]
count = 400
lists = ["all"]
xpos = 32
ypos = 24
spread = { xvel = 9, yvel = 7 }
shape = "square"
size = [2, 2]
color = "#ff0000"
program = "add xpos, xvel\nadd ypos, yvel\nce-jitter 9\ndestroy"
EOF
  SDL_VIDEODRIVER=dummy "$bin/sdl_host" squares.toml 3 sdl.bmp
  "$bin/sparkjit" render squares.toml --steps 3 -o ours.png
  cmp <(pixels sdl.bmp) <(pixels ours.png)
}

check_vulkan() {
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT \
    "$bin/vulkan_host" "$demo" 50 host.ppm >messages
  [[ ! -s messages ]] || fail "$(<messages)"
  "$bin/sparkjit" render "$demo" --steps 50 -o ours.png
  # The host's target rounds after each sprite.
  python3 -c 'import sys
theirs, ours = (open(name, "rb").read() for name in sys.argv[1:])
assert len(theirs) == len(ours) and max(abs(a - b) for a, b in zip(theirs, ours)) <= 2' <(pixels host.ppm) <(pixels ours.png)
}

check_python() {
  local script=$root/examples/embedding/run_scene.py rows
  rows=$(python3 "$script" "$demo" sparks 30 "$lib/libsparkjit.so" | paste -sd,)
  "$bin/sparkjit" run "$demo" --steps 30 --dump last | grep -F "\"sparks\":[$rows]" >/dev/null
  refused 1 "unknown list 'spork'" python3 "$script" "$demo" spork 1 "$lib/libsparkjit.so"
  [[ $(python3 "$script" "$demo" sparks 30 "$lib/libsparkjit-runtime.so" | paste -sd,) == "$rows" ]]
}

check_ahead_of_time() {
  "$bin/sparkjit" run "$fountain" --steps 300 | grep -F "\"hash\":\"$("$bin/ahead_of_time" "$fountain" 300)\""
  # Programs that the object lacks are evaluated.
  "$bin/sparkjit" run "$demo" --steps 9 | grep -F "\"hash\":\"$("$bin/ahead_of_time" "$demo" 9)\""
  ldd "$bin/ahead_of_time" >libraries
  if grep -iE 'llvm|vulkan|glfw' libraries; then fail "the runtime needs more than it should"; fi
  strip -o stripped.so "$lib/libsparkjit-runtime.so"
  [[ $(wc -c <stripped.so) -lt 3000000 ]] || fail "the runtime has $(wc -c <stripped.so) bytes"
}

check_compile() {
  for name in first second; do "$bin/sparkjit" compile "$demo" --emit obj --steps 20 --symbol demo -o $name.o; done
  cmp first.o second.o
  [[ $(nm --extern-only --format=just-symbols first.o) == demo ]] || fail "the object has other symbols"
  "$bin/sparkjit" compile "$demo" --emit obj --steps 0 --isa neon -o arm.o
  [[ $(readelf -h arm.o) == *AArch64* ]] || fail "the object is not for AArch64"
  refused 2 "needs -o" "$bin/sparkjit" compile "$demo" --emit obj
  refused 2 "only with --emit obj" "$bin/sparkjit" compile "$demo" --isa sse2,avx2
  refused 1 "one architecture" "$bin/sparkjit" compile "$demo" --emit obj --isa neon,sse2 -o first.o
  cmp first.o second.o
}

check_exports() {
  nm --dynamic --defined-only --demangle --format=just-symbols "$lib/libsparkjit.so" >symbols
  if grep -vE '^(SPARKJIT_0$|(sj_|(typeinfo (name )?for |vtable for )?sparkjit::).*@@SPARKJIT_0$)' symbols ||
    grep -E '^sparkjit::(Engine|ir::|jit::|gpu::|motion::|capi::)' symbols; then
    fail "the library exports more than the API"
  fi
  # Each function that a C header declares is there.
  grep -ohP '^[a-z][^(]* \Ksj_\w+(?=\()' "$root"/include/sparkjit/*.h | grep -vE 'sj_block_is_live|sj_column_value' |
    while read -r name; do grep -qx "$name@@SPARKJIT_0" symbols || fail "$name is not exported"; done
}

"check_$2"
