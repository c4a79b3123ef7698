#pragma once

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "ir_builder.hpp"

namespace sparkjit::ir {

/// Mutable variables on top of SSA values: it adds the merges and carries at the edges of skips and loops.
class Variables {
 public:
  using Id = std::uint32_t;

  explicit Variables(Builder& builder) : builder_(builder) {}

  Id add(Value value) {
    values_.push_back(value);
    return values_.size() - 1;
  }
  Value operator[](Id id) const { return values_[id]; }
  /// For a variable whose old value nothing needs, in any lane.
  void begin_life(Id id, Value value) { values_[id] = value; }
  void set(Id id, Value lanes, Value value) { replace(id, select(lanes, value, values_[id])); }
  void replace(Id id, Value value);

  /// `body` changes nothing outside `lanes`, and returns some of them. `is_rare` says that few vectors
  /// have any.
  Value skip_unless(Value lanes, const std::function<Value()>& body, bool is_rare = false);
  /// Runs `body` until it returns no lane. It may change only the `carried` variables.
  void loop(const std::set<Id>& carried, const std::function<Value()>& body);

 private:
  Builder& builder_;
  std::vector<Value> values_;
  /// For each open skip, what the variables that it has changed held before it.
  std::vector<std::map<Id, Value>> changes_;
};

}  // namespace sparkjit::ir
