#pragma once

#include "instance.hpp"

namespace sparkjit {

/// The table that programs read flows from. A set of rows has an instance's own flows, and then those of each
/// scene around it. Instances share one set unless their flows can differ.
class FlowTable {
 public:
  /// For an instance: the flows of each scene around it that has any, from the inside out.
  using Levels = std::function<const Flows&(const Instance&, std::size_t level)>;

  FlowTable(Environment& environment, bool has_own_sets)
      : tables_(environment.tables), has_own_sets_(has_own_sets) {}

  Word set_of(Word slot) const { return has_own_sets_ ? slot : 0; }
  /// After the instance's own flows have changed.
  void show(const Instance& instance);
  void show_levels(InstanceTable& instances, std::size_t count, const Levels& flows_of);

 private:
  Word& size(std::uint32_t field) { return tables_[world_table::sizes][field]; }
  /// Keeps each set's own rows.
  void lay_out(Word sets, Word own_rows, Word set_rows);
  /// Rows past the flows are switched off.
  void write(Word set, Word first_row, Word rows, const Flows& flows);

  decltype(Environment::tables)& tables_;
  bool has_own_sets_;
};

}  // namespace sparkjit
