#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <nlohmann/json.hpp>
#include <numbers>
#include <sstream>

#include "datum.hpp"
#include "limits.hpp"
#include "scalar.hpp"
#include "symbols.hpp"

namespace sparkjit::motion {
namespace {

using Json = nlohmann::json;

constexpr std::string_view blanks = " \t\r\n\f\v";
constexpr std::string_view delimiters = " \t\r\n\f\v()[]{}\";,";

struct Unit {
  std::string_view name;
  double factor;
};

constexpr std::array units{Unit{"", 1},
                           Unit{"rpm", std::numbers::pi / 30},
                           Unit{"deg", std::numbers::pi / 180},
                           Unit{"s", 1},
                           Unit{"ms", 1e-3},
                           Unit{"n", 1},
                           Unit{"m", 1},
                           Unit{"kg", 1},
                           Unit{"w", 1}};

struct Fault {
  std::size_t offset;
  std::string message;
};

bool is_word(const Datum& datum) {
  return datum.is_symbol() && datum.word != "true" && datum.word != "false";
}

/// Builds the tree for both notations. The lower-case methods are nlohmann's SAX interface.
class Reader {
 public:
  explicit Reader(const Snippet& snippet)
      : snippet_(snippet), text_(with_plain_spaces(snippet.text)), stream_(snippet.text), open_(1) {}

  std::vector<Datum> read() {
    skip_blanks();
    const bool is_json = at_ < text_.size() && text_[at_] == '[';
    if (is_json) read_json(true);
    for (skip_blanks(); at_ < text_.size(); skip_blanks()) read_token();
    if (open_.size() > 1) throw Fault{open_.back().place.offset, "this '(' is never closed"};
    std::vector<Datum> forms = std::move(open_[0].items);
    // A JSON document is one form, or an array of them.
    if (is_json && (forms[0].items.empty() || !is_word(forms[0].items[0]))) return std::move(forms[0].items);
    return forms;
  }

  bool null() { throw Fault{json_token(), "null is not a value in a program"}; }
  bool boolean(bool value) { return add(atom(value ? "true" : "false", json_token())); }
  bool number_integer(std::int64_t value) { return add(number(static_cast<double>(value), json_token())); }
  bool number_unsigned(std::uint64_t value) { return add(number(static_cast<double>(value), json_token())); }
  bool number_float(double value, const std::string& /*text*/) { return add(number(value, json_token())); }
  bool key(std::string& text) { return string(text); }
  bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_array(std::size_t /*size*/) { return open(Datum::Kind::list, json_token()); }
  bool start_object(std::size_t /*size*/) { return open(Datum::Kind::object, json_token()); }
  bool end_object() { return end_array(); }

  bool string(std::string& text) {
    const std::size_t offset = json_token();
    if (open_.back().kind == Datum::Kind::object || text_[json_start_] == '"') {
      return add({.kind = Datum::Kind::string, .text = text, .place = place(offset)});
    }
    if (text.empty() || text.find_first_of(delimiters) != std::string::npos) {
      throw Fault{offset, quote(text) + R"( cannot be a symbol; a string is written {"s": "text"})"};
    }
    return add(atom(text, offset));
  }

  bool end_array() {
    json_token();
    return close();
  }

  bool parse_error(std::size_t position, const std::string& token, const Json::exception& error) {
    if (const std::optional<std::string> fault = fault_in_encoding(token);
        fault && to_valid_utf8(text_) != text_)
      throw Fault{json_start_ + position - 1, *fault};
    const std::string_view what = error.what();
    const std::size_t cause = what.find(" - ");
    throw Fault{
        json_start_ + position - 1,
        fmt::format("bad JSON: {:.200}", cause == std::string_view::npos ? what : what.substr(cause + 3))};
  }

 private:
  void skip_blanks() {
    while ((at_ = std::min(text_.find_first_not_of(blanks, at_), text_.size())) < text_.size() &&
           text_[at_] == ';') {
      at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
    }
  }

  void read_token() {
    const std::size_t start = at_;
    const char first = text_[start];
    if (first == '{' || first == '"') return read_json(false);
    ++at_;
    if (first == '(') {
      open(Datum::Kind::list, start);
    } else if (first == ')') {
      if (open_.size() == 1) throw Fault{start, "this ')' closes nothing"};
      close();
    } else if (delimiters.find(first) != std::string_view::npos) {
      throw Fault{start,
                  fmt::format("unexpected '{}': forms are in round brackets, with spaces between", first)};
    } else {
      at_ = std::min(text_.find_first_of(delimiters, start), text_.size());
      add(atom(std::string_view(text_).substr(start, at_ - start), start));
    }
  }

  /// Strings and condition objects are JSON in the text too.
  void read_json(bool to_the_end) {
    json_start_ = at_;
    stream_.seekg(static_cast<std::streamoff>(at_));
    Json::sax_parse(stream_, this, Json::input_format_t::json, to_the_end);
    if (to_the_end) at_ = text_.size();
  }

  /// Where the token that the JSON parser has just read began.
  std::size_t json_token() {
    const std::size_t start = text_.find_first_not_of(" \t\r\n,:", at_);
    at_ = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    return start;
  }

  Datum atom(std::string_view token, std::size_t offset) const {
    if (const std::optional<std::string> fault = fault_in_encoding(token)) throw Fault{offset, *fault};
    const std::size_t sign = token[0] == '+' || token[0] == '-' ? 1 : 0;
    const std::string_view digits = token.substr(sign + (token.substr(sign).starts_with('.') ? 1 : 0));
    if (digits.empty() || digits[0] < '0' || digits[0] > '9') {
      return {.kind = Datum::Kind::symbol,
              .text = std::string(token),
              .word = fold_case(token),
              .place = place(offset)};
    }
    double value = DBL_MAX;
    const char* const end = std::from_chars(token.data() + (token[0] == '+' ? 1 : 0), token.end(), value).ptr;
    const auto unit = std::ranges::find(units, fold_case({end, token.end()}), &Unit::name);
    if (unit == units.end()) {
      throw Fault{offset, quote(token) + " is not a number; the units are rpm, deg, s, ms, N, m, kg and W"};
    }
    return number(value * unit->factor, offset);
  }

  Datum number(double value, std::size_t offset) const {
    const auto rounded = static_cast<float>(value);
    if (std::isinf(rounded)) throw Fault{offset, "this number does not fit a 32-bit float"};
    return {.kind = Datum::Kind::number, .number = flush_denormal(rounded), .place = place(offset)};
  }

  bool open(Datum::Kind kind, std::size_t offset) {
    if (open_.size() > limits::nesting) {
      throw Fault{offset, fmt::format("this form is past the nesting limit of {}", limits::nesting)};
    }
    open_.push_back({.kind = kind, .place = place(offset)});
    return true;
  }

  bool close() {
    Datum closed = std::move(open_.back());
    open_.pop_back();
    const std::vector<Datum>& items = closed.items;
    if (closed.kind == Datum::Kind::object && items.size() == 2 && items[0].text == "s" &&
        items[1].kind == Datum::Kind::string) {
      return add({.kind = Datum::Kind::string, .text = items[1].text, .place = closed.place});
    }
    return add(std::move(closed));
  }

  bool add(Datum datum) {
    if (++data_ > limits::data) {
      throw Fault{datum.place.offset,
                  fmt::format("this source is past the limit of {} words and forms", limits::data)};
    }
    open_.back().items.push_back(std::move(datum));
    return true;
  }

  SourceLocation place(std::size_t offset) const { return {&snippet_, static_cast<std::uint32_t>(offset)}; }

  const Snippet& snippet_;
  std::string text_;
  std::istringstream stream_;  // Strings are read from this, and keep their spaces.
  std::size_t at_ = 0, json_start_ = 0, data_ = 0;
  std::vector<Datum> open_;  // The first holds the finished forms.
};

}  // namespace

std::vector<Datum> read(const Snippet& snippet, Diagnostics& diagnostics) {
  try {
    return Reader(snippet).read();
  } catch (const Fault& fault) {
    diagnostics.add({&snippet, static_cast<std::uint32_t>(std::min(fault.offset, snippet.text.size()))},
                    fault.message);
    return {};
  }
}

}  // namespace sparkjit::motion
