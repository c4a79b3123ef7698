#include "globals.hpp"

#include <bit>

namespace sparkjit {

Globals::Globals(Environment& environment, bool has_instances)
    : tables_(environment.tables), slots_(has_instances ? widest_vector : 0) {
  add_row();
  for (std::uint32_t field = 0; field < clock_field::first_of_levels; ++field)
    cell(tables_[world_table::clock], field, 0);
}

Word Globals::add_row() {
  std::vector<Word>& rows = tables_[world_table::by_instance];
  if (rows.size() + slots_ > INT32_MAX) throw std::bad_alloc();
  rows.resize(rows.size() + slots_);
  return rows.size() - slots_ - 1;
}

Any Globals::read(Word slot, NameId name, std::uint32_t field) const {
  const std::vector<Word>& table = tables_[world_table::by_name];
  Any value{};
  for (std::size_t part = 0; part < value.size(); ++part) {
    const Word word = table[std::min(std::size_t{name} * name_field::count + field + part, table.size() - 1)];
    value[part] = slots_ == 0 ? word : tables_[world_table::by_instance][word + slot];
  }
  return value;
}

void Globals::write(Word slot, NameId name, std::uint32_t field, const Any& value) {
  for (std::size_t part = 0; part < value.size(); ++part) word(slot, name, field + part) = value[part];
}

std::vector<NamedValue> Globals::all(Word slot, std::uint32_t field) const {
  std::vector<NamedValue> values;
  for (NameId name = 0; name <= tables_[world_table::by_name].size() / name_field::count; ++name) {
    if (const Any value = read(slot, name, field); value != Any{}) values.push_back({name, value});
  }
  return values;
}

void Globals::reset(Word slot) {
  if (slots_ == 0) return;
  std::vector<Word>& rows = tables_[world_table::by_instance];
  if (slot >= slots_) {
    const std::size_t factor = std::bit_ceil(slot + 1) / slots_;
    if (rows.size() * factor > INT32_MAX) throw std::bad_alloc();
    const std::vector<Word> old = std::exchange(rows, std::vector<Word>((rows.size() - 1) * factor + 1));
    for (std::size_t first = 0; first + 1 < old.size(); first += slots_)
      std::copy_n(&old[first], slots_, &rows[first * factor]);
    for (const std::uint32_t table : {world_table::clock, world_table::by_name}) {
      for (Word& first : tables_[table]) first *= factor;
    }
    slots_ *= factor;
  }
  for (std::size_t index = slot; index < rows.size(); index += slots_) rows[index] = 0;
}

}  // namespace sparkjit
