#include "diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "symbols.hpp"

namespace sparkjit {
namespace {

constexpr std::size_t longest_word = 60;

/// Edits between two words, where swapping neighbours counts as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// Control characters would move the caret, or drive the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return text;
}

std::string join(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (std::size_t n = 0; n < std::min(diagnostics.size(), Error::most_shown); ++n) {
    text += (n == 0 ? "" : "\n") + diagnostics[n].to_string();
  }
  return text;
}

}  // namespace

std::string Diagnostic::to_string() const {
  std::string text = line > 0       ? fmt::format("{}:{}:{}: ", file, line, column)
                     : file.empty() ? ""
                                    : file + ": ";
  text += printable(message);
  if (count > 1) text += fmt::format(" ({} times)", count);
  if (line > 0) text += fmt::format("\n  {}\n  {:>{}}", printable(excerpt), '^', caret + 1);
  return text;
}

Error::Error(const std::string& message) : Error({Diagnostic{.message = message}}) {}

Error::Error(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(join(diagnostics)), diagnostics_(std::move(diagnostics)) {}

void Diagnostics::add(const SourceLocation& place, std::string message) {
  ++reports_;
  if (places_.insert(place).second) add(place.diagnose(std::move(message)));
}

void Diagnostics::add(Diagnostic diagnostic) {
  ++reports_;
  const auto same = [&](const Diagnostic& other) { return other.to_string() == diagnostic.to_string(); };
  if (std::ranges::any_of(found_, same)) return;
  found_.push_back(std::move(diagnostic));
  if (found_.size() >= most) throw_if_any();
}

void Diagnostics::add(const Error& error) {
  for (const Diagnostic& diagnostic : error.diagnostics()) add(diagnostic);
}

void Diagnostics::throw_if_any() const {
  if (found_.empty()) return;
  std::vector<Diagnostic> sorted = found_;
  sort_by_place(sorted);
  throw Error(std::move(sorted));
}

void sort_by_place(std::vector<Diagnostic>& diagnostics) {
  std::ranges::stable_sort(diagnostics, {},
                           [](const Diagnostic& d) { return std::tie(d.file, d.line, d.column); });
}

std::string quote(std::string_view word) {
  if (word.size() <= longest_word) return fmt::format("'{}'", word);
  return fmt::format("'{:.{}}...'", word, longest_word);
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& known) {
  if (word.size() > longest_word) return {};
  const std::string folded = fold_case(word);
  std::size_t least = word.size() / 3 + 2;
  std::string_view nearest;
  for (const std::string_view candidate : known) {
    if (candidate.size() > word.size() + least) continue;
    const std::size_t distance = edit_distance(folded, fold_case(candidate));
    // Of two that are as near, one that only adds to the word is the likelier.
    const bool wins_tie = distance == least && !nearest.empty() && candidate.starts_with(folded) &&
                          !nearest.starts_with(folded);
    if ((distance < least || wins_tie) && distance < std::max(word.size(), candidate.size())) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? std::string() : fmt::format("; did you mean {}?", quote(nearest));
}

}  // namespace sparkjit
