#pragma once

#include "backend.hpp"
#include "values.hpp"

namespace sparkjit {

/// The table of what programs look up by name: parameters, the blackboard, triggers, list sizes and events.
class Noticeboard {
 public:
  explicit Noticeboard(Outside& outside) : table_(outside.tables[world_table::by_name]) {}

  /// `field` is a `name_field`.
  Any read(NameId name, std::uint32_t field) const;
  void write(NameId name, std::uint32_t field, const Any& value) {
    std::ranges::copy(value, &word(name, field));
  }
  Word& word(NameId name, std::uint32_t field);
  /// Every name that has a value in the field.
  std::vector<NamedValue> all(std::uint32_t field) const;

 private:
  std::vector<Word>& table_;
};

}  // namespace sparkjit
