#include "sparkjit/ahead_of_time.hpp"

#include "backends.hpp"
#include "column_backend.hpp"
#include "float_mode.hpp"
#include "jit.hpp"
#include "storage.hpp"
#include "variants.hpp"

namespace sparkjit {
namespace {

using Variants = decltype(jit::ObjectContents::variants);

void keep(Variants& variants, const ir::Variant& variant) { variants.emplace(aot::key_of(variant), variant); }

/// The JIT, noting what it is asked for.
class Recorder final : public KernelCompiler {
 public:
  Recorder(Variants& variants, Isa isa) : variants_(variants), jit_(jit::make_compiler(isa)) {}

  MachineCode compile(const ir::Variant& variant) override {
    keep(variants_, variant);
    return jit_->compile(variant);
  }

 private:
  Variants& variants_;
  std::unique_ptr<KernelCompiler> jit_;
};

void run_trial(const SceneData& scene, std::uint64_t steps, Variants& variants) {
  // On one thread, blocks ask for kernels in one order, so the object is the same every time.
  const WorldOptions options{.isa = resolve(Isa::native), .threads = 1, .trails = Trails::none};
  const auto make_backend = [&](const SceneData& grown, Outside& outside) {
    return make_column_backend(grown, outside, options, std::make_unique<Recorder>(variants, options.isa));
  };
  Engine engine(scene, make_backend, options);
  engine.start(scene.seed);
  while (engine.steps < steps) engine.step();
}

std::vector<Isa> checked_sets(std::vector<Isa> sets) {
  if (sets.empty() && resolve(Isa::native) != Isa::neon) return {Isa::sse2, Isa::avx2, Isa::avx512};
  if (sets.empty()) return {Isa::neon};
  std::ranges::transform(sets, sets.begin(), resolve);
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
  jit::ObjectContents contents{checked_symbol(options.symbol),
                               aot::header_for(Storage::layout_of(scene.data())),
                               checked_sets(options.instruction_sets)};
  aot::for_each_part(scene.data(), 0, [&](const aot::LoweredPart& part) {
    for (const bool wide_indices : {false, true}) keep(contents.variants, part.wide_variant(wide_indices));
  });
  if (options.trial_steps > 0) run_trial(scene.data(), options.trial_steps, contents.variants);
  return jit::object_file(contents);
}

}  // namespace sparkjit
