#pragma once

#include "json_values.hpp"
#include "programs.hpp"

namespace sparkjit {

/// The count of waits, then a letter for each binding that outlives a run. Empty for assembly.
std::string shape_of(const motion::Code* code);

/// How a saved program's waits and bindings are numbered, and which of the present code's each one is. They
/// are matched by the user's form that made them, so a change to one word leaves the state of all others
/// readable.
class SavedState {
 public:
  /// `description` has the program's "shape", and its "owners" unless it is of version 1. Throws `Error` if
  /// it cannot be matched.
  SavedState(const Json& description, const motion::Code* code, const Links& links);

  std::uint32_t waits() const { return waits_; }
  std::uint32_t flag_words() const { return waits_ / 32 + 1; }
  const std::vector<motion::Kind>& bindings() const { return bindings_; }
  bool is_unchanged() const { return is_unchanged_; }

  /// Between portable states. Throws `Error` if `saved` is in the middle of a form whose expansion has
  /// changed.
  std::vector<Word> translate(std::span<const Word> saved) const;

 private:
  void match(std::span<const std::uint32_t> saved_owners, std::span<const std::uint32_t> owners,
             const motion::Code& code);

  std::uint32_t waits_ = 0, new_flag_words_ = 0, new_words_ = 0;
  std::vector<motion::Kind> bindings_;
  bool is_unchanged_ = true;
  /// For each saved wait and then each binding: its number now, among its kind.
  std::vector<std::optional<std::uint32_t>> numbers_;
};

}  // namespace sparkjit
