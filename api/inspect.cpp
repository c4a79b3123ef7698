#include "sparkjit/inspect.hpp"

#include <fmt/format.h>

#include "backends.hpp"
#include "crew.hpp"
#include "float_mode.hpp"
#include "jit.hpp"
#include "storage.hpp"
#include "variants.hpp"

namespace sparkjit {
namespace {

std::string column_name(const SceneData& scene, const Layout& layout, ColumnId id) {
  constexpr std::array<std::string_view, column::first_property> fixed{"key", "handle", "look", "frames",
                                                                       "program"};
  if (id < column::first_property) return std::string(fixed[id]);
  if (id < layout.first_past()) return scene.symbols.properties()[id - column::first_property].name;
  return fmt::format("local{}", id - layout.first_local());
}

std::string list_part(const SceneData& scene, const aot::LoweredPart& part, Listing listing, Isa isa) {
  const Layout layout = Storage::layout_of(scene);
  const ir::Variant variant = part.wide_variant(false);
  const std::string name = fmt::format("code{}_part{}_{}", part.code, part.part,
                                       part.numbers == Numbers::floats ? "floats" : "integers");
  if (listing == Listing::llvm) return jit::llvm_text(name, variant, isa);
  if (listing == Listing::assembly) return jit::assembly_text(name, variant, isa);
  std::string text = name + ":";
  for (const ir::ColumnUse& use : variant.columns)
    text += fmt::format(" [{}]={}", use.column, column_name(scene, layout, use.column));
  return text + "\n" + ir::to_string(variant.function, variant.levels);
}

}  // namespace

SystemInfo system_info() {
  return {SPARKJIT_VERSION, jit::processor_name(), instruction_sets(), Crew(0).size(), jit::llvm_version()};
}

std::string list_kernels(const Scene& scene, Listing listing, Isa isa) {
  const FloatMode mode;
  std::string text;
  aot::for_each_part(scene.data(), 0, [&](const aot::LoweredPart& part) {
    text += list_part(scene.data(), part, listing, resolve(isa)) + "\n";
  });
  return text;
}

}  // namespace sparkjit
