#include <lua.hpp>
#include <memory>
#include <stdexcept>

#include "kernels.hpp"

namespace sparkjit::bench {

Kernel<Particles> lua_kernel(const std::string& name) {
  const std::shared_ptr<lua_State> lua(luaL_newstate(), lua_close);
  const auto check = [lua](int status) {
    if (status != 0) throw std::runtime_error(lua_tostring(lua.get(), -1));
  };
  luaL_openlibs(lua.get());
  check(luaL_loadfile(lua.get(), SPARKJIT_PEERS_DIR "/particles.lua"));
  lua_pushstring(lua.get(), SPARKJIT_PEERS_DIR);
  check(lua_pcall(lua.get(), 1, 1, 0));
  lua_getfield(lua.get(), -1, name.c_str());
  return [lua, check](Particles* pool) {
    lua_pushvalue(lua.get(), -1);
    lua_pushlightuserdata(lua.get(), pool);
    check(lua_pcall(lua.get(), 1, 0, 0));
  };
}

}  // namespace sparkjit::bench
