#pragma once

#include <nlohmann/json.hpp>

#include "sparkjit/value.hpp"

namespace sparkjit {

using Json = nlohmann::json;

/// Throws `Error`, which calls the text `what`, unless it is JSON within the limits of a source.
Json parse_json(std::string_view text, std::string_view what);
std::string print_json(const Json& json);
/// A short text that is the same for equal JSON, whatever its letter case.
std::string digest(const Json& json);

/// Exact both ways. JSON has no infinity or NaN, so those are {"float": "inf"} and the like.
Json float_to_json(float number);
float json_to_float(const Json& json);
/// The library's own conversions take any number, and cut it down in silence.
std::uint64_t json_to_whole(const Json& json, std::uint64_t most = UINT64_MAX);
inline std::uint32_t json_to_word(const Json& json) { return json_to_whole(json, UINT32_MAX); }
std::vector<std::uint32_t> json_to_words(const Json& json);

// nlohmann finds these by name.
void to_json(Json& json, const Value& value);
void from_json(const Json& json, Value& value);

}  // namespace sparkjit
