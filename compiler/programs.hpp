#pragma once

#include <deque>
#include <map>
#include <variant>

#include "assembly.hpp"

namespace sparkjit {

using CodeId = std::uint32_t;     // 0 is no code.
using ProgramId = std::uint32_t;  // 0 is no program.

using Code = std::variant<std::monostate, assembly::Code>;

/// Code, and the sprites and lists that it names.
struct Program {
  CodeId code = 0;
  std::vector<NameId> operands;

  auto operator<=>(const Program&) const = default;
};

/// A scene's programs. Equal code and equal programs are each kept once.
class Programs {
 public:
  Programs();
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;

  ProgramId add(Code code, std::vector<NameId> operands);
  /// Places point into snippets, so those last as long as the programs do.
  const Snippet& keep(Snippet snippet) { return snippets_.emplace_back(std::move(snippet)); }

  const Program& operator[](ProgramId id) const { return *programs_[id]; }
  const Code& code(CodeId id) const { return *codes_[id]; }
  std::size_t size() const { return programs_.size(); }
  std::size_t code_count() const { return codes_.size(); }

  Numbers numbers_of_code(CodeId id) const {
    return std::holds_alternative<assembly::Code>(code(id)) ? Numbers::integers : Numbers::floats;
  }
  Numbers numbers(ProgramId id) const { return numbers_of_code((*this)[id].code); }

 private:
  std::map<Code, CodeId> code_ids_;
  std::map<Program, ProgramId> program_ids_;
  std::vector<const Code*> codes_;
  std::vector<const Program*> programs_;
  std::deque<Snippet> snippets_;
};

}  // namespace sparkjit
