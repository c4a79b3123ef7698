#pragma once

#include "ir_variables.hpp"
#include "lowering.hpp"
#include "state_layout.hpp"

namespace sparkjit::motion {

/// The sprite that a kernel acts on, in IR: its properties and what it can read.
struct SpriteValues {
  SpriteValues(const Schema& schema, ScalarType scalar_type);
  void store_properties();

  ir::Builder builder;
  ir::Variables variables{builder};  // The first are the properties.
  std::span<const Attribute> properties;
  ir::Value key = builder.load(column::key);
  ir::Value program = builder.load(column::program);
};

/// The slots of one code, and the nodes that neither wait nor branch.
class SlotValues {
 public:
  /// `site_flag` goes into the sites of its messages.
  SlotValues(SpriteValues& sprite, const Code& code, std::uint32_t site_flag = 0);

  /// From now on kept slots live in the variables from `first_local` on.
  void keep_in(const StateLayout& layout, ir::Variables::Id first_local);
  ir::Variables::Id variable_of(SlotId id) const;

  /// A kept slot that was just defined as a constant reads as that, until lanes from elsewhere may join.
  void forget_constants() { constants_.clear(); }

  ir::Value read(const Operand& operand);
  /// From the word that a column or a table holds.
  void begin_from_word(SlotId id, ir::Value word);
  void run(const Node& node, ir::Value lanes, ir::Value round);

 private:
  ir::Value compute(const Node& node, ir::Value round);
  ir::Value read_seen(PropertyId id, ir::Value name);
  void ask(const Node& node, ir::Value lanes);
  void set_property(PropertyId id, ir::Value lanes, ir::Value value);
  void write(SlotId id, ir::Value lanes, ir::Value value);
  std::vector<ir::Value> fields(const Node& node);
  bool is_kept(SlotId id) const { return layout_ != nullptr && code_.slots[id].life != Life::run; }

  SpriteValues& sprite_;
  ir::Builder& builder_;
  ir::Variables& variables_;
  const Code& code_;
  std::uint32_t site_flag_;
  ir::Variables::Id first_slot_ = 0, first_local_ = 0;
  const StateLayout* layout_ = nullptr;
  std::map<SlotId, ir::Value> constants_;
  std::map<ir::Variables::Id, ir::Value> counts_;  // The lanes in which each has runs left after this one.
};

}  // namespace sparkjit::motion
