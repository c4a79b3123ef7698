#include "sparkjit/inspect.hpp"

#include <fmt/format.h>

#include "backends.hpp"
#include "crew.hpp"
#include "float_mode.hpp"
#include "jit.hpp"
#include "storage.hpp"

namespace sparkjit {
namespace {

std::string column_name(const SceneData& scene, const Layout& layout, ColumnId id) {
  constexpr std::array<std::string_view, column::first_property> fixed{"key", "handle", "look", "frames",
                                                                       "program"};
  if (id < column::first_property) return std::string(fixed[id]);
  if (id < layout.first_past()) return scene.symbols.properties()[id - column::first_property].name;
  return fmt::format("local{}", id - layout.first_local());
}

std::string list_part(const SceneData& scene, CodeId code, std::uint32_t part, Numbers numbers,
                      Listing listing, Isa isa) {
  const Layout layout = Storage::layout_of(scene);
  const ir::Function function = lower(scene, code, part, numbers, layout).function;
  std::vector<Form> forms;
  for (const ColumnId id : ir::touched_columns(function))
    forms.push_back(column::is_index(id) ? Form::uniform : Form::wide);
  const ir::Variant variant = ir::specialise(function, ir::plan_columns(function, forms, true));

  const std::string name =
      fmt::format("code{}_part{}_{}", code, part, numbers == Numbers::floats ? "floats" : "integers");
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
  const Programs& programs = scene.data().programs;
  std::string text;
  for (CodeId code = 1; code < programs.code_count(); ++code) {
    for (std::uint32_t part = 0; part < count_parts(programs.code(code)); ++part) {
      for (const Numbers numbers : {Numbers::integers, Numbers::floats}) {
        if (!is_kernel(programs.code(code), part)) continue;
        if (part == 0 && numbers != programs.numbers_of_code(code)) continue;
        text += list_part(scene.data(), code, part, numbers, listing, resolve(isa)) + "\n";
      }
    }
  }
  return text;
}

}  // namespace sparkjit
