#include "json_values.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>

#include "diagnostics.hpp"
#include "limits.hpp"
#include "symbols.hpp"

namespace sparkjit {

namespace {

/// Printing and copying recurse. The parser's own callback could limit depth too, but in quadratic time.
struct DepthLimit : nlohmann::detail::json_sax_acceptor<Json> {
  std::size_t depth = 0;

  bool is_past() const { return depth > limits::nesting + 8; }
  bool start_array(std::size_t /*size*/) { return ++depth, !is_past(); }
  bool start_object(std::size_t size) { return start_array(size); }
  bool end_array() { return --depth, true; }
  bool end_object() { return end_array(); }
};

}  // namespace

Json parse_json(std::string_view text, std::string_view what) {
  DepthLimit limit;
  if (!Json::sax_parse(text, &limit) && limit.is_past())
    throw Error(fmt::format("{} is past the nesting limit of {}", what, limits::nesting));
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(fmt::format("{} is not JSON: {:.200}", what, message.substr(message.find("] ") + 2)));
  }
}

std::string print_json(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string digest(const Json& json) {
  const std::string text = fold_case(print_json(json));
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

Json float_to_json(float number) {
  if (!std::isfinite(number)) return {{"float", std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf"}};
  // The double nearest to the float's shortest decimal prints as that decimal.
  const std::string text = fmt::format("{}", number);
  double nearest = 0;
  std::from_chars(text.data(), text.data() + text.size(), nearest);
  // Rounding twice misses for 7.038531e-26.
  return static_cast<float>(nearest) == number ? nearest : double{number};
}

float json_to_float(const Json& json) {
  if (json.is_number()) return static_cast<float>(json.get<double>());
  for (const float special : {NAN, INFINITY, -INFINITY}) {
    if (json == float_to_json(special)) return special;
  }
  throw Error("expected a number, not " + quote(print_json(json)));
}

std::uint64_t json_to_whole(const Json& json, std::uint64_t most) {
  const double rounded = json.is_number() ? json.get<double>() : -1;
  const bool is_whole =
      json.is_number_unsigned() || (rounded >= 0 && rounded < 0x1p53 && std::floor(rounded) == rounded);
  if (is_whole && json.get<std::uint64_t>() <= most) return json;
  throw Error(fmt::format("expected a whole number from 0 to {}, not {}", most, quote(print_json(json))));
}

std::vector<std::uint32_t> json_to_words(const Json& json) {
  const auto& items = json.get_ref<const Json::array_t&>();
  std::vector<std::uint32_t> words(items.size());
  std::ranges::transform(items, words.begin(), json_to_word);
  return words;
}

void to_json(Json& json, const Value& value) {
  if (const bool* flag = std::get_if<bool>(&value)) json = *flag;
  if (const float* number = std::get_if<float>(&value)) json = float_to_json(*number);
  if (const auto* name = std::get_if<std::string>(&value)) json = *name;
  if (const Vector* vector = std::get_if<Vector>(&value)) {
    for (const float part : *vector) json.push_back(float_to_json(part));
  }
}

void from_json(const Json& json, Value& value) {
  if (json.is_null()) {
    value = {};
  } else if (json.is_boolean()) {
    value = json.get<bool>();
  } else if (json.is_string()) {
    value = json.get<std::string>();
  } else if (!json.is_array()) {
    value = json_to_float(json);
  } else if (json.size() == 2 || json.size() == 3) {
    value =
        Vector{json_to_float(json[0]), json_to_float(json[1]), json.size() == 3 ? json_to_float(json[2]) : 0};
  } else {
    throw Error("a vector has two or three numbers");
  }
}

}  // namespace sparkjit
