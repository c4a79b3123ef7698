#include "sparkjit/ahead_of_time.hpp"

#include "backends.hpp"
#include "compile_thread.hpp"
#include "float_mode.hpp"
#include "jit.hpp"
#include "precompiled.hpp"
#include "trial.hpp"

namespace sparkjit {
namespace {

std::vector<Isa> checked_sets(std::vector<Isa> sets) {
  if (sets.empty() && resolve(Isa::native) != Isa::neon) return {Isa::sse2, Isa::avx2, Isa::avx512};
  if (sets.empty()) return {Isa::neon};
  std::ranges::transform(sets, sets.begin(), [](Isa isa) { return resolve(isa); });
  std::ranges::sort(sets);
  sets.erase(std::unique(sets.begin(), sets.end()), sets.end());
  if (sets.size() > 1 && sets.back() == Isa::neon)
    throw Error("an object is for one architecture, so neon cannot go with sse2, avx2 or avx512");
  return sets;
}

std::string checked_symbol(const std::string& name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  const auto is_part = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); };
  if (name.empty() || !is_letter(name[0]) || !std::ranges::all_of(name, is_part))
    throw Error("the symbol " + quote(name) + " is not a C identifier");
  return name;
}

}  // namespace

std::string compile_object(const Scene& scene, const ObjectOptions& options) {
  const FloatMode mode;
  jit::ObjectContents contents{checked_symbol(options.symbol), aot::header(),
                               checked_sets(options.instruction_sets)};
  // What the scene's worlds have asked for so far must not change the object.
  const std::shared_ptr<const Effect> fresh = with_empty_libraries(scene.data());
  for (const auto& kernel : likely_kernels(*fresh, resolve(Isa::native), options.trial_steps, true))
    contents.variants.emplace(aot::key_of(kernel->variant), kernel->variant);
  return jit::object_file(contents);
}

void Scene::prepare(const WorldOptions& options, std::uint64_t trial_steps) const {
  const FloatMode mode;
  const Isa isa = resolve(options);
  if (options.kernels != nullptr || options.backend == BackendKind::interpreter ||
      options.backend == BackendKind::evaluator)
    return;
  const bool calls_host = !data_->bridge.words().empty() || !data_->bridge.commands.empty();
  for (const auto& kernel : likely_kernels(*data_, isa, calls_host ? 0 : trial_steps, false))
    CompileThread::of_process().compile(*kernel, isa, jit::make_compiler);
}

}  // namespace sparkjit
