#include "toml_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "limits.hpp"
#include "scalar.hpp"
#include "symbols.hpp"

namespace sparkjit {
namespace {

/// The last byte of the string whose opening quote is at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char mark = text[at];
  const bool is_long = text.substr(at, 3) == std::string(3, mark);
  const std::string quote(is_long ? 3 : 1, mark);
  for (at += quote.size(); at < text.size() && text.substr(at, quote.size()) != quote; ++at) {
    at += mark == '"' && text[at] == '\\';
  }
  return is_long ? std::min(text.find_first_not_of(mark, at), text.size()) - 1 : at;
}

/// toml++ recurses over dotted keys but does not limit them, so a long one would overflow the stack.
std::size_t find_deep_key(std::string_view text) {
  std::size_t dots = 0;
  std::vector<std::size_t> dots_outside{0};  // Of each open bracket.
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '.' && ++dots > limits::nesting) return at;
    if (letter == '{' || letter == '[') dots_outside.push_back(dots);
    if ((letter == '}' || letter == ']') && dots_outside.size() > 1) dots_outside.pop_back();
    if (letter == '\n' || letter == ',') dots = dots_outside.back();
    if (letter == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (letter == '"' || letter == '\'') at = end_of_string(text, at);
  }
  return std::string_view::npos;
}

}  // namespace

toml::table Document::parse() {
  if (const std::size_t at = find_deep_key(file->text); at != std::string_view::npos) {
    throw Error(
        {file->diagnose(at, fmt::format("this key is past the nesting limit of {}", limits::nesting))});
  }
  try {
    return toml::parse(file->text);
  } catch (const toml::parse_error& error) {
    const toml::source_position& where = error.source().begin;
    std::string message(error.description());
    if (message.find("utf-8") != std::string::npos) message += "; save the file as UTF-8";
    const std::size_t at = file->offset_of(where.line, where.column);
    if (const std::string next = file->text.substr(at, 3);
        !next.starts_with(' ') && with_plain_spaces(next).starts_with(' '))
      message = "this is a no-break space, or another that TOML does not allow; type a plain one";
    throw Error({file->diagnose(at, std::move(message))});
  }
}

void Document::fault(const toml::source_region& where, std::string message) {
  diagnostics.add(file->diagnose(file->offset_of(where.begin.line, where.begin.column), std::move(message)));
}

std::nullopt_t Field::expected(std::string_view what) const {
  if (node_ != nullptr) fault(fmt::format("{} must be {}", quote(key_), what));
  return std::nullopt;
}

std::optional<bool> Field::flag() const {
  if (node_ == nullptr || !node_->is_boolean()) return expected("true or false");
  return node_->value<bool>();
}

std::optional<std::string> Field::text() const {
  if (!is_text()) return expected("a string in quotes");
  return node_->value<std::string>();
}

std::optional<double> Field::number(double least, double most) const {
  if (node_ == nullptr || !node_->is_number()) return expected("a number");
  const double value = node_->is_integer() ? static_cast<double>(node_->as_integer()->get())
                                           : node_->as_floating_point()->get();
  if (value >= least && value <= most) return value;
  return expected(fmt::format("a number from {:.7g} to {:.7g}", least, most));
}

std::optional<float> Field::real(float least) const {
  const std::optional<double> value = number(least, FLT_MAX);
  return value ? std::optional(flush_denormal(static_cast<float>(*value))) : std::nullopt;
}

std::optional<std::array<float, 2>> Field::pair(float least) const {
  const std::vector<Field> both = items(2);
  if (both.empty()) return std::nullopt;
  return std::array{both[0].real(least).value_or(1), both[1].real(least).value_or(1)};
}

std::optional<std::int64_t> Field::exact_integer(std::int64_t least, std::int64_t most) const {
  if (node_ == nullptr) return std::nullopt;
  std::optional<std::int64_t> value = node_->value_exact<std::int64_t>();
  const std::optional<double> real = node_->value_exact<double>();
  if (real && std::abs(*real) < 0x1p62 && std::floor(*real) == *real)
    value = static_cast<std::int64_t>(*real);
  return value && *value >= least && *value <= most ? value : std::nullopt;
}

std::optional<std::int64_t> Field::integer(std::int64_t least, std::int64_t most) const {
  const std::optional<std::int64_t> value = exact_integer(least, most);
  return value || node_ == nullptr ? value
                                   : expected(fmt::format("a whole number from {} to {}", least, most));
}

std::optional<std::int32_t> Field::whole_number() const { return exact_integer(INT32_MIN, INT32_MAX); }

std::optional<std::size_t> Field::choice(const std::vector<std::string_view>& words) const {
  if (node_ == nullptr) return std::nullopt;
  const std::string word = fold_case(node_->value_or(""));
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  return expected(fmt::format("\"{}\"{}", fmt::join(words, "\" or \""), suggestion(word, words)));
}

std::optional<std::filesystem::path> Field::path() const {
  const std::optional<std::string> written = text();
  if (!written) return std::nullopt;
  return std::filesystem::path(document_->file->path).parent_path() / *written;
}

std::optional<Snippet> Field::snippet() const {
  std::optional<std::string> value = text();
  if (!value) return std::nullopt;
  return Snippet{document_->file, std::move(*value), node_->source().begin.line,
                 node_->source().begin.column};
}

std::vector<Field> Field::items() const {
  std::vector<Field> fields;
  if (is_array()) {
    for (const toml::node& item : *node_->as_array()) fields.emplace_back(*document_, &item, key_);
  } else {
    expected(is_table() ? fmt::format("an array of tables, such as [[{}]]", key_)
                        : "an array in square brackets");
  }
  return fields;
}

std::vector<Field> Field::items(std::size_t count) const {
  if (is_array() && node_->as_array()->size() == count) return items();
  expected(fmt::format("an array of {} values", count));
  return {};
}

std::vector<Field> Field::both_axes() const {
  if (node_ != nullptr && node_->is_number()) return {*this, *this};
  if (is_array() && node_->as_array()->size() == 2) return items();
  expected("a number, or an array of 2 values");
  return {};
}

void Field::section(const std::function<void(Section&)>& read) const {
  if (!is_table()) {
    expected("a table, such as { key = value }");
    return;
  }
  Section section(*document_, *node_->as_table());
  read(section);
  if (section.took_all_) return;
  for (const Field& unknown : section.other_entries()) section.reject(unknown);
}

Field Section::operator[](std::string_view key) {
  asked_.push_back(key);
  return {document_, table_.get(key), key};
}

Field Section::required(std::string_view key) {
  const Field field = (*this)[key];
  if (!field) fault(fmt::format("this table needs the key '{}'", key));
  return field;
}

std::vector<Field> Section::entries() {
  asked_.clear();
  return other_entries();
}

std::vector<Field> Section::other_entries() {
  took_all_ = true;
  std::vector<std::pair<const toml::key*, const toml::node*>> others;
  for (const auto& [key, node] : table_) {
    if (std::ranges::count(asked_, key.str()) == 0) others.emplace_back(&key, &node);
  }
  std::ranges::sort(others, [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });
  std::vector<Field> fields;
  fields.reserve(others.size());
  for (const auto& [key, node] : others) fields.emplace_back(document_, node, key->str());
  return fields;
}

void Section::reject(const Field& entry, std::vector<std::string_view> also_known) {
  also_known.insert(also_known.begin(), asked_.begin(), asked_.end());
  document_.fault(table_.find(entry.key())->first.source(),
                  "unknown key " + quote(entry.key()) + suggestion(entry.key(), also_known));
}

}  // namespace sparkjit
