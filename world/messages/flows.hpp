#pragma once

#include "effect.hpp"

namespace sparkjit {

/// The velocity fields of a scene or an instance.
class Flows {
 public:
  const std::vector<Flow>& all() const { return flows_; }
  void replace(const std::vector<Flow>& flows) { flows_ = flows; }

  // Each returns false if it cannot: there are too many flows, or none of that name.
  bool switch_on_or_add(NameId name);
  bool set(NameId name, std::uint32_t field, float value);
  bool move_along(NameId name, std::vector<std::array<float, 2>> path, float speed);
  /// Moves the flows that have a path. Returns whether there are any.
  bool advance(float seconds);

 private:
  Flow* find(NameId name);

  std::vector<Flow> flows_;
};

}  // namespace sparkjit
