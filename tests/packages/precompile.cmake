# For CMAKE_PROJECT_INCLUDE. An unoptimised build spends most of its time on the same few headers, so the
# layers share them precompiled.
function(share_headers)
  target_precompile_headers(sparkjit_compiler PRIVATE
    <algorithm> <chrono> <deque> <filesystem> <functional> <map> <memory> <mutex> <set> <span> <variant>
    <fmt/format.h> <nlohmann/json.hpp>)
  foreach(layer scene interpreter runtime aot no_jit world api capi)
    target_precompile_headers(sparkjit_${layer} REUSE_FROM sparkjit_compiler)
  endforeach()
endfunction()
cmake_language(DEFER CALL share_headers)
