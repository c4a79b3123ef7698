#pragma once

#include <array>
#include <concepts>
#include <map>
#include <string>
#include <variant>

#include "sparkjit/ids.hpp"

namespace sparkjit {

using Vector = std::array<float, 3>;

/// What passes between programs and the host: nothing, true or false, a number, a name or a vector.
struct Value : std::variant<std::monostate, bool, float, std::string, Vector> {
  using variant::variant;

  template <class Number>
    requires std::is_arithmetic_v<Number> && (!std::same_as<Number, bool>) && (!std::same_as<Number, float>)
  Value(Number number) : variant(static_cast<float>(number)) {}  // NOLINT(google-explicit-constructor)

  /// Each throws `std::bad_variant_access` for a value of another type.
  bool boolean() const { return std::get<bool>(*this); }
  float number() const { return std::get<float>(*this); }
  const std::string& name() const { return std::get<std::string>(*this); }
  const Vector& vector() const { return std::get<Vector>(*this); }

  bool operator==(const Value& other) const {
    return static_cast<const variant&>(*this) == static_cast<const variant&>(other);
  }
};

using Values = std::map<std::string, Value, std::less<>>;

/// Something that a program told the host.
struct Event {
  std::string name;
  Value payload;
  float xpos = 0, ypos = 0;  ///< Where its sender was, in the world.
  InstanceId instance{};     ///< That sent it.

  bool operator==(const Event&) const = default;
};

}  // namespace sparkjit
