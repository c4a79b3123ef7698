#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "diagnostics.hpp"

// The motion language as written. Its text and its JSON are this one tree.
namespace sparkjit::motion {

struct Datum {
  enum class Kind : std::uint8_t { list, symbol, string, number, object };

  Kind kind = Kind::list;
  float number = 0;  // In SI units.
  std::string text;
  std::string word;          // A symbol's text in lower case.
  std::vector<Datum> items;  // In an object, keys and values take turns.
  SourceLocation place;

  bool is_list() const { return kind == Kind::list; }
  bool is_symbol() const { return kind == Kind::symbol; }
  bool is_keyword() const { return word.size() > 1 && word[0] == ':'; }
  /// The first word of a list, or nothing.
  std::string_view head() const { return is_list() && !items.empty() ? items[0].word : std::string_view(); }
};

using Forms = std::span<const Datum>;

/// Reads JSON if the text starts with `[`. Reading stops at the first fault.
std::vector<Datum> read(const Snippet& snippet, Diagnostics& diagnostics);

std::string to_text(const Datum& datum);
/// One form a line.
std::string to_text(Forms forms);
/// An array of forms.
std::string to_json(Forms forms);

}  // namespace sparkjit::motion
