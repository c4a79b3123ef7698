#include "backends.hpp"

#include <fmt/format.h>

#include "column_backend.hpp"
#include "interpreter.hpp"
#include "jit.hpp"
#include "lane_ops.hpp"
#include "precompiled.hpp"
#include "sparkjit/inspect.hpp"

namespace sparkjit {
namespace {

std::string names_of(const std::vector<Isa>& sets) {
  std::vector<std::string_view> names(sets.size());
  std::ranges::transform(sets, names.begin(), [](Isa isa) { return to_string(isa); });
  return fmt::to_string(fmt::join(names, ", "));
}

/// For `native`, the best that both the object and this processor have.
Isa choose_from(const sj_kernels& kernels, Isa wanted) {
  const std::vector<Isa> offered = aot::instruction_sets_in(kernels),
                         usable = wanted == Isa::native ? instruction_sets() : std::vector{wanted};
  const auto best = std::find_first_of(usable.rbegin(), usable.rend(), offered.begin(), offered.end());
  if (best != usable.rend()) return *best;
  throw Error(fmt::format("the kernels were compiled for {}, but this world needs one of: {}",
                          names_of(offered), names_of(usable)));
}

}  // namespace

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

Isa resolve(const WorldOptions& options) {
  if (!processor_has(options.isa))
    throw Error(fmt::format("this processor does not have {}; it has {}", to_string(options.isa),
                            names_of(instruction_sets())));
  return options.kernels != nullptr ? choose_from(*options.kernels, options.isa) : resolve(options.isa);
}

BackendMaker backend_maker(WorldOptions options) {
  options.isa = resolve(options);
  if (options.backend == BackendKind::interpreter) return {make_interpreter, [](const Effect& /*effect*/) {}};
  const auto prepare = [target = KernelTarget{options.isa, options.kernels}](const Effect& effect) {
    KernelCache kernels(effect.catalog, effect.catalog, *effect.kernels, target);
    for (CodeId code = 1; code < effect.catalog.programs.code_count(); ++code) kernels.prepare(code);
  };
  return {ColumnBackendMaker(options, jit::make_compiler), prepare};
}

}  // namespace sparkjit
