#include "noticeboard.hpp"

namespace sparkjit {

Word& Noticeboard::word(NameId name, std::uint32_t field) {
  const std::size_t row = std::size_t{name} * name_field::count;
  if (row + name_field::count >= table_.size()) table_.resize(row + name_field::count + 1);
  return table_[row + field];
}

Any Noticeboard::read(NameId name, std::uint32_t field) const {
  const std::size_t first = std::size_t{name} * name_field::count + field;
  Any value{};
  if (first + value.size() < table_.size()) std::copy_n(&table_[first], value.size(), value.begin());
  return value;
}

std::vector<NamedValue> Noticeboard::all(std::uint32_t field) const {
  std::vector<NamedValue> values;
  for (NameId name = 0; name < table_.size() / name_field::count; ++name) {
    if (read(name, field) != Any{}) values.push_back({name, read(name, field)});
  }
  return values;
}

}  // namespace sparkjit
