#pragma once

#include "backend.hpp"

namespace sparkjit {

/// The world's velocity fields, and the table that programs read them from.
class Flows {
 public:
  Flows(std::vector<Flow> flows, Outside& outside) : outside_(outside) { replace(std::move(flows)); }

  const std::vector<Flow>& all() const { return flows_; }
  void replace(std::vector<Flow> flows);

  // Each returns false if it cannot: there are too many flows, or none of that name.
  bool switch_on_or_add(NameId name);
  bool set(NameId name, std::uint32_t field, float value);
  bool move_along(NameId name, std::vector<std::array<float, 2>> path, float speed);

  /// Moves the flows that have a path.
  void advance(float seconds);

 private:
  Flow* find(NameId name);
  void show(const Flow& flow);

  Outside& outside_;
  std::vector<Flow> flows_;
};

}  // namespace sparkjit
