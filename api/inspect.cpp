#include "sparkjit/inspect.hpp"

#include <fmt/format.h>

#include "backends.hpp"
#include "effect.hpp"
#include "float_mode.hpp"
#include "jit.hpp"
#include "storage.hpp"
#include "thread_pool.hpp"

namespace sparkjit {
namespace {

std::string column_name(const Schema& schema, ColumnId id) {
  return id < schema.first_past() ? schema[id].name : fmt::format("local{}", id - schema.first_local());
}

std::string list_part(const Effect& effect, const std::string& prefix, PartId id, Listing listing, Isa isa) {
  const std::shared_ptr<PartKernels> part = effect.kernels->make(effect.catalog, id, {resolve(Isa::native)});
  const ir::Variant& variant = part->standard(StandardVariant::small).variant;
  const std::string name = fmt::format("{}code{}_part{}_{}", prefix, id.code, id.part,
                                       id.scalar_type == ScalarType::floats ? "floats" : "integers");
  if (listing == Listing::llvm) return jit::llvm_text(name, variant, isa);
  if (listing == Listing::assembly) return jit::assembly_text(name, variant, isa);
  std::string text = name + ":";
  for (const ir::ColumnUse& use : variant.columns)
    text += fmt::format(" [{}]={}", use.column, column_name(effect.catalog.schema, use.column));
  return text + "\n" + ir::to_string(variant.function, variant.levels);
}

}  // namespace

SystemInfo system_info() {
  return {SPARKJIT_VERSION, jit::processor_name(), instruction_sets(), ThreadPool(0).size(),
          jit::llvm_version()};
}

std::string list_kernels(const Scene& scene, Listing listing, Isa isa) {
  const FloatMode mode;
  std::string text;
  for (std::size_t place = 0; place < scene.data().places.size(); ++place) {
    const Effect& effect = place == 0 ? scene.data() : *scene.data().places[place].as.effect;
    for (CodeId code = 1; code < effect.catalog.programs.code_count(); ++code) {
      for (const PartId id : parts_of(effect.catalog.programs, code))
        text +=
            list_part(effect, place == 0 ? "" : fmt::format("effect{}_", place), id, listing, resolve(isa)) +
            "\n";
    }
  }
  return text;
}

}  // namespace sparkjit
