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

Isa resolve(const WorldOptions& options) {
  const Isa best = resolve_to_run(options.isa);
  return options.kernels != nullptr ? choose_from(*options.kernels, options.isa) : best;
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
