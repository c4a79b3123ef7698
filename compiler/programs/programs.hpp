#pragma once

#include <map>
#include <memory>
#include <set>
#include <variant>

#include "assembly.hpp"
#include "motion.hpp"

namespace sparkjit {

using CodeId = std::uint32_t;     // 0 is no code.
using ProgramId = std::uint32_t;  // 0 is no program.

using Code = std::variant<std::monostate, assembly::Code, motion::Code>;

/// All that it takes to check a program again elsewhere, without its comments and layout.
struct ProgramSource {
  bool is_motion = false;
  std::string text;
  std::string library;  // The shared definitions that it uses.
  motion::Role role = motion::Role::sprite;
  std::uint32_t body = 0;
  bool sends_result = false;

  auto operator<=>(const ProgramSource&) const = default;
};

struct Program : Links {
  CodeId code = 0;
  ProgramSource source;
};

/// New ids by old ones, with 0 for what is gone. The order of the rest stays.
struct Renumbering {
  std::vector<ProgramId> programs;
  std::vector<CodeId> codes;

  /// Moves the entries of a table by code to their new places.
  template <class Entry>
  void rearrange(std::vector<Entry>& by_code) const {
    std::vector<Entry> kept;
    for (CodeId id = 0; id < by_code.size(); ++id) {
      if (id == 0 || codes[id] != 0) kept.push_back(std::move(by_code[id]));
    }
    by_code = std::move(kept);
  }
};

/// Equal code is kept once, and so are programs with equal sources. Copies share what they hold.
class Programs {
 public:
  Programs();

  ProgramId add(Code code, Program program);
  /// 0 if there is none.
  ProgramId find(const ProgramSource& source) const;
  /// Places point into snippets, so those last as long as the programs do.
  const Snippet& keep(Snippet snippet) {
    return *snippets_.emplace_back(std::make_shared<Snippet>(std::move(snippet)));
  }
  /// Drops the other programs, and the code that only they had.
  Renumbering keep_only(const std::vector<bool>& used);
  /// Roughly what the programs hold, kernels included.
  std::size_t bytes() const { return bytes_; }

  const Program& operator[](ProgramId id) const { return *programs_[id]; }
  const Code& code(CodeId id) const { return *codes_[id]; }
  const std::shared_ptr<const Code>& shared_code(CodeId id) const { return codes_[id]; }
  /// Null unless the code is in the motion language.
  const motion::Code* motion_code(CodeId id) const { return std::get_if<motion::Code>(&code(id)); }
  const motion::Code* tree_of(ProgramId id) const { return motion_code((*this)[id].code); }
  std::size_t size() const { return programs_.size(); }
  std::size_t code_count() const { return codes_.size(); }

  ScalarType scalar_type_of_code(CodeId id) const {
    return std::holds_alternative<assembly::Code>(code(id)) ? ScalarType::integers : ScalarType::floats;
  }
  ScalarType scalar_type(ProgramId id) const { return scalar_type_of_code((*this)[id].code); }

 private:
  struct ByValue {
    bool operator()(const auto* a, const auto* b) const { return *a < *b; }
  };

  std::size_t bytes_of(const Program& program) const;

  std::size_t bytes_ = 0;
  std::vector<std::shared_ptr<const Code>> codes_;
  std::vector<std::shared_ptr<const Program>> programs_;
  std::vector<std::shared_ptr<const Snippet>> snippets_;
  std::map<const Code*, CodeId, ByValue> code_ids_;
  std::map<const ProgramSource*, ProgramId, ByValue> program_ids_;
};

}  // namespace sparkjit
