#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "datum.hpp"

namespace sparkjit::motion {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// As an integer, JSON's -0 would lose its sign.
std::string number_text(float number) {
  return number == 0 && std::signbit(number) ? "-0.0" : fmt::format("{}", number);
}

std::string joined(Forms items, std::string_view separator, auto print) {
  std::string text;
  for (const Datum& item : items) text.append(&item == items.data() ? "" : separator).append(print(item));
  return text;
}

std::string json_of(const Datum& datum) {
  switch (datum.kind) {
    case Datum::Kind::list: return "[" + joined(datum.items, ",", json_of) + "]";
    case Datum::Kind::symbol:
      return datum.word == "true" || datum.word == "false" ? datum.word : json_string(datum.text);
    case Datum::Kind::string: return fmt::format(R"({{"s":{}}})", json_string(datum.text));
    case Datum::Kind::number: return number_text(datum.number);
    case Datum::Kind::object: break;
  }
  std::string text = "{";
  for (std::size_t n = 0; n < datum.items.size(); ++n) {
    const Datum& item = datum.items[n];
    text.append(n == 0       ? ""
                : n % 2 == 0 ? ","
                             : ":")
        .append(item.kind == Datum::Kind::string ? json_string(item.text) : json_of(item));
  }
  return text + "}";
}

}  // namespace

std::string to_text(const Datum& datum) {
  switch (datum.kind) {
    case Datum::Kind::list:
      return "(" + joined(datum.items, " ", [](const Datum& item) { return to_text(item); }) + ")";
    case Datum::Kind::symbol: return datum.text;
    case Datum::Kind::string: return json_string(datum.text);
    default: return json_of(datum);
  }
}

std::string to_text(Forms forms) {
  return joined(forms, "\n", [](const Datum& form) { return to_text(form); });
}

std::string to_json(Forms forms) {
  const auto print = [&](const Datum& form) {
    // A document that began with a symbol would be read as one form.
    const std::string json = json_of(form);
    return &form == forms.data() && json.starts_with('"') ? R"(["seq",)" + json + "]" : json;
  };
  return "[" + joined(forms, ",", print) + "]";
}

}  // namespace sparkjit::motion
