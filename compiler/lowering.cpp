#include "lowering.hpp"

#include "lower_assembly.hpp"

namespace sparkjit {

std::uint32_t count_parts(const Code& code) {
  const auto* instructions = std::get_if<assembly::Code>(&code);
  return instructions != nullptr ? assembly::count_parts(*instructions) : 0;
}

std::uint32_t count_locals(const Code& /*code*/) { return 0; }

Part lower(const Code& code, std::uint32_t part, Numbers numbers, const Layout& layout) {
  return assembly::lower(std::get<assembly::Code>(code), part, numbers, layout);
}

}  // namespace sparkjit
