#pragma once

#include <fmt/format.h>

#include "engine.hpp"
#include "json_values.hpp"

namespace sparkjit {

/// A command's keys, each read with a message for a value of the wrong type.
class Arguments {
 public:
  Arguments(Engine& world, const Json& command) : engine(world), command_(command) {}

  bool has(const char* key) const { return command_.contains(key); }
  const Json& operator[](const char* key) const {
    if (!has(key)) throw Error(fmt::format("it needs \"{}\"", key));
    return command_[key];
  }
  const Json& typed(const char* key, bool (Json::*is_right)() const noexcept, std::string_view what) const {
    if (!((*this)[key].*is_right)()) throw Error(fmt::format("\"{}\" must be {}", key, what));
    return command_[key];
  }
  std::string text(const char* key) const { return typed(key, &Json::is_string, "a string"); }
  std::string text_or_nothing(const char* key) const { return has(key) ? text(key) : ""; }
  float number(const char* key) const { return json_to_float(typed(key, &Json::is_number, "a number")); }
  std::uint64_t whole(const char* key) const {
    const double value = typed(key, &Json::is_number, "a whole number");
    if (!(value >= 0 && value < 0x1p63) || std::floor(value) != value)
      throw Error(fmt::format("\"{}\" must be a whole number, 0 or more", key));
    return command_[key].is_number_unsigned() ? command_[key].get<std::uint64_t>()
                                              : static_cast<std::uint64_t>(value);
  }
  Values parameters() const {
    return has("params") ? typed("params", &Json::is_object, "an object").get<Values>() : Values();
  }
  /// Whether its subject is given by "id", and not by "name".
  bool is_by_id() const {
    if (has("id") == has("name")) throw Error(R"(it needs "id" or "name")");
    return has("id");
  }

  Engine& engine;

 private:
  const Json& command_;
};

struct Command {
  std::string_view name;
  std::vector<std::string_view> keys;
  Json (*run)(const Arguments&);
};

std::vector<Command> instance_commands();

}  // namespace sparkjit
