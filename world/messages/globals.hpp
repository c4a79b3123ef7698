#pragma once

#include "backend.hpp"
#include "values.hpp"

namespace sparkjit {

/// What programs look up for their instance: its clock, and by name its parameters, blackboard, triggers,
/// list sizes and events. A scene that is run alone has only slot 0.
class Globals {
 public:
  /// All of the tables that programs read.
  struct Snapshot {
    decltype(Environment::tables) tables;
    std::uint32_t slots = 0;
  };

  Globals(Environment& environment, bool has_instances);

  Word& clock(Word slot, std::uint32_t field) {
    std::vector<Word>& table = tables_[world_table::clock];
    if (field >= clock_field::first_of_levels) return cell(table, field, slot);
    return slots_ == 0 ? table[field] : tables_[world_table::by_instance][table[field] + slot];
  }
  /// Sets the fields up to `clock_field::first_to_hear`.
  void start_clock(Word slot, const std::array<Word, clock_field::first_to_hear + 1>& fields) {
    if (slots_ == 0) return void(std::ranges::copy(fields, tables_[world_table::clock].begin()));
    for (std::uint32_t field = 0; field < fields.size(); ++field) clock(slot, field) = fields[field];
  }
  /// `field` is a `name_field`.
  Word& word(Word slot, NameId name, std::uint32_t field) {
    return cell(tables_[world_table::by_name], std::size_t{name} * name_field::count + field, slot);
  }
  Any read(Word slot, NameId name, std::uint32_t field) const;
  void write(Word slot, NameId name, std::uint32_t field, const Any& value);
  /// Every name that has a value in the field.
  std::vector<NamedValue> all(Word slot, std::uint32_t field) const;

  /// Makes room for the slot, and sets all of its values to 0.
  void reset(Word slot);

  void save(Snapshot& snapshot) const {
    snapshot.tables = tables_;
    snapshot.slots = slots_;
  }
  void restore(const Snapshot& snapshot) {
    tables_ = snapshot.tables;
    slots_ = snapshot.slots;
  }

 private:
  Word& cell(std::vector<Word>& table, std::size_t index, Word slot) {
    if (index + 1 >= table.size()) table.resize(index + 2);
    if (slots_ == 0) return table[index];
    if (table[index] == 0) table[index] = add_row();
    return tables_[world_table::by_instance][table[index] + slot];
  }
  Word add_row();

  decltype(Environment::tables)& tables_;
  /// In a row of `world_table::by_instance`, whose first row is all zeros. 0 without instances.
  std::uint32_t slots_;
};

}  // namespace sparkjit
