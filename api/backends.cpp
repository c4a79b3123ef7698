#include "backends.hpp"

#include <fmt/format.h>

#include "column_backend.hpp"
#include "interpreter.hpp"
#include "jit.hpp"
#include "lane_ops.hpp"
#include "sparkjit/inspect.hpp"

namespace sparkjit {

std::string_view to_string(Isa isa) {
  constexpr std::array<std::string_view, 5> names{"native", "sse2", "avx2", "avx512", "neon"};
  return names[static_cast<std::size_t>(isa)];
}

std::vector<Isa> instruction_sets() {
  std::vector<Isa> sets{Isa::sse2, Isa::avx2, Isa::avx512, Isa::neon};
  std::erase_if(sets, [](Isa isa) { return !processor_has(isa); });
  return sets;
}

Isa resolve(Isa isa) { return isa == Isa::native ? instruction_sets().back() : isa; }

BackendMaker backend_maker(WorldOptions options) {
  if (!processor_has(options.isa)) {
    std::vector<std::string_view> names;
    for (const Isa other : instruction_sets()) names.push_back(to_string(other));
    throw Error(fmt::format("this processor does not have {}; it has {}", to_string(options.isa),
                            fmt::join(names, ", ")));
  }
  options.isa = resolve(options.isa);
  return [options](const SceneData& scene, Outside& outside) {
    if (options.backend == BackendKind::interpreter) return make_interpreter(scene, outside, options.trails);
    return make_column_backend(scene, outside, options, jit::make_compiler(options.isa));
  };
}

}  // namespace sparkjit
