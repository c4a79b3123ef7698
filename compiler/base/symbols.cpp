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

Symbols::Symbols() { intern(""); }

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
  ++revision_;
  return id;
}

void Symbols::keep_only(const std::vector<bool>& used) {
  ++revision_;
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
  ++revision_;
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
  ++revision_;
  names_[name].list = lists_.size();
  lists_.push_back(name);
}

void Symbols::declare_map(NameId name) {
  names_[name].map = maps_.size();
  maps_.push_back(name);
}

std::optional<std::string> Symbols::fault_as_map(NameId name) const {
  if (map_of(name) || is_outer(name) || accepts_any_name_) return std::nullopt;
  return unknown("map", spelling(name), maps_);
}

std::optional<std::string> Symbols::fault_as_sprite(NameId name) const {
  if (is_sprite(name) || is_outer(name) || accepts_any_name_) return std::nullopt;
  if (names_[name].is_label)
    return quote(spelling(name)) + " has 'count' or 'rows', so its copies have no name";
  if (list_of(name)) return quote(spelling(name)) + " is a list, but a sprite is needed here";
  return unknown_sprite(spelling(name));
}

std::optional<std::string> Symbols::fault_as_list(NameId name) const {
  if (list_of(name) || is_outer(name) || accepts_any_name_) return std::nullopt;
  if (is_sprite(name)) return quote(spelling(name)) + " is a sprite, but a list is needed here";
  return unknown_list(spelling(name));
}

std::optional<std::string> Symbols::fault_if_outer(NameId name) const {
  if (!is_outer(name)) return std::nullopt;
  return quote(spelling(name)) +
         " is an 'outer' name, which can be read, counted, touched or pushed, but not used here";
}

std::string Symbols::unknown(std::string_view kind, std::string_view word,
                             const std::vector<NameId>& known) const {
  std::vector<std::string_view> spellings;
  spellings.reserve(known.size());
  for (const NameId other : known) spellings.emplace_back(spelling(other));
  return fmt::format("unknown {} {}{}", kind, quote(word), suggestion(word, spellings));
}

}  // namespace sparkjit
