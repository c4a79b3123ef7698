#include "symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "diagnostics.hpp"

namespace sparkjit {
namespace {

std::size_t bytes_of_name(std::string_view spelling) { return 2 * spelling.size() + 192; }

}  // namespace

std::string fold_case(std::string_view text) {
  std::string folded(text);
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return folded;
}

bool property::is_built_in(std::string_view name) {
  return std::ranges::count(standard_names, name) + std::ranges::count(optional_names, name) > 0;
}

Symbols::Symbols() {
  intern("");
  for (PropertyId id = 0; id < property::standard_count; ++id) {
    declare_property(property::standard_names[id],
                     id < property::frame ? PropertyType::by_program : PropertyType::integer);
  }
  declare_property("%first-step", PropertyType::real);
}

NameId Symbols::intern(std::string_view given) {
  // Saves and commands are JSON, which holds nothing else.
  const std::string spelling = to_valid_utf8(given);
  std::string folded = fold_case(spelling);
  if (const auto known = ids_.find(folded); known != ids_.end()) return known->second;
  if (unused_.empty()) {
    names_.emplace_back();
    unused_.push_back(names_.size() - 1);
  }
  const NameId id = unused_.back();
  names_[id].spelling = spelling;
  ids_.emplace(std::move(folded), id);
  unused_.pop_back();
  bytes_ += bytes_of_name(spelling);
  return id;
}

void Symbols::keep_only(const std::vector<bool>& used) {
  for (NameId id = names_.size() - 1; id > 0; --id) {
    Entry& entry = names_[id];
    if (used[id] || entry.spelling.empty() || entry.is_sprite || entry.list) continue;
    unused_.push_back(id);
    bytes_ -= bytes_of_name(entry.spelling);
    ids_.erase(fold_case(std::exchange(entry.spelling, {})));
  }
}

NameId Symbols::find(std::string_view spelling) const {
  const auto entry = ids_.find(fold_case(to_valid_utf8(spelling)));
  return entry == ids_.end() ? 0 : entry->second;
}

void Symbols::declare_sprite(NameId name) {
  names_[name].is_sprite = true;
  sprites_.push_back(name);
}

void Symbols::forget_sprites(const std::function<bool(NameId)>& is_forgotten) {
  std::erase_if(sprites_, [&](NameId name) {
    names_[name].is_sprite = !is_forgotten(name);
    return !names_[name].is_sprite;
  });
}

void Symbols::declare_list(NameId name) {
  names_[name].list = lists_.size();
  lists_.push_back(name);
}

void Symbols::declare_map(NameId name) {
  names_[name].map = maps_.size();
  maps_.push_back(name);
}

std::optional<std::string> Symbols::fault_as_map(NameId name) const {
  if (map_of(name) || accepts_any_name_) return std::nullopt;
  return unknown("map", spelling(name), maps_);
}

std::optional<std::string> Symbols::fault_as_sprite(NameId name) const {
  if (is_sprite(name) || accepts_any_name_) return std::nullopt;
  if (names_[name].is_label)
    return quote(spelling(name)) + " has 'count' or 'rows', so its copies have no name";
  if (list_of(name)) return quote(spelling(name)) + " is a list, but a sprite is needed here";
  return unknown_sprite(spelling(name));
}

std::optional<std::string> Symbols::fault_as_list(NameId name) const {
  if (list_of(name) || accepts_any_name_) return std::nullopt;
  if (is_sprite(name)) return quote(spelling(name)) + " is a sprite, but a list is needed here";
  return unknown_list(spelling(name));
}

std::string Symbols::unknown(std::string_view kind, std::string_view word,
                             const std::vector<NameId>& known) const {
  std::vector<std::string_view> spellings;
  spellings.reserve(known.size());
  for (const NameId other : known) spellings.emplace_back(spelling(other));
  return fmt::format("unknown {} {}{}", kind, quote(word), suggestion(word, spellings));
}

PropertyId Symbols::declare_property(std::string_view name, PropertyType type) {
  const auto [entry, is_new] = property_ids_.try_emplace(fold_case(name), properties_.size());
  if (is_new) properties_.push_back({entry->first, type});
  return entry->second;
}

std::optional<PropertyId> Symbols::find_property(std::string_view name) const {
  const auto entry = property_ids_.find(fold_case(name));
  return entry == property_ids_.end() ? std::nullopt : std::optional(entry->second);
}

std::optional<PropertyId> Symbols::use_property(std::string_view name) {
  const std::string folded = fold_case(name);
  if (std::ranges::count(property::tint_names, folded) > 0) {
    // A renderer takes a colour whole, so its parts come into use together, side by side.
    for (const std::string_view part : property::tint_names) declare_property(part, PropertyType::real);
  } else if (std::ranges::count(property::optional_names, folded) > 0) {
    if (folded == "spin") declare_property("angle", PropertyType::real);
    declare_property(folded, PropertyType::real);
  }
  return folded.starts_with('%') ? std::nullopt : find_property(folded);
}

void Symbols::forget_properties_from(PropertyId first) {
  for (; properties_.size() > first; properties_.pop_back()) property_ids_.erase(properties_.back().name);
}

PropertyId Symbols::use_box() {
  for (const char* const side : {"%box-x", "%box-y", "%box-width", "%box-height"})
    declare_property(side, PropertyType::real);
  return *box();
}

void Symbols::use_heading() {
  heading_ = declare_property("%heading-x", PropertyType::real);
  declare_property("%heading-y", PropertyType::real);
}

std::vector<std::string_view> Symbols::property_names() const {
  std::vector<std::string_view> names(property::optional_names.begin(), property::optional_names.end());
  for (const Property& known : properties_) {
    if (!known.name.starts_with('%')) names.emplace_back(known.name);
  }
  return names;
}

}  // namespace sparkjit
