#include "lowering.hpp"

#include "lower_assembly.hpp"
#include "lower_motion.hpp"

namespace sparkjit {

std::uint32_t count_parts(const Code& code) {
  if (const auto* instructions = std::get_if<assembly::Code>(&code))
    return assembly::count_parts(*instructions);
  const auto* tree = std::get_if<motion::Code>(&code);
  return tree != nullptr ? 1 + tree->routines.size() : 0;
}

bool is_kernel(const Code& code, std::uint32_t part) {
  const auto* tree = std::get_if<motion::Code>(&code);
  return tree == nullptr || part == 0 || tree->routines[part - 1].results.empty();
}

std::vector<Change> named_changes(const Code& code, bool of_newborns_too) {
  const auto* instructions = std::get_if<assembly::Code>(&code);
  return instructions != nullptr ? assembly::named_changes(*instructions, of_newborns_too)
                                 : std::vector<Change>();
}

Part lower(const Catalog& catalog, CodeId code, std::uint32_t part, ScalarType scalar_type) {
  if (const motion::Code* tree = catalog.programs.motion_code(code))
    return motion::lower(catalog, *tree, part, scalar_type);
  return assembly::lower(catalog, std::get<assembly::Code>(catalog.programs.code(code)), part, scalar_type);
}

}  // namespace sparkjit
