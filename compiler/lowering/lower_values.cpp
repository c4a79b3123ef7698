#include "lower_values.hpp"

#include <algorithm>

#include "maths.hpp"

namespace sparkjit::motion {
namespace {

using ir::Value;

ir::Type ir_type(Kind kind) {
  return kind == Kind::number ? ir::Type::real : kind == Kind::flag ? ir::Type::mask : ir::Type::integer;
}

Value from_word(Value word, Kind kind) {
  return kind == Kind::number ? float_of(word) : kind == Kind::flag ? word != 0U : word;
}

}  // namespace

SpriteValues::SpriteValues(const Schema& schema, ScalarType scalar_type) : properties(schema.properties()) {
  for (PropertyId id = 0; id < properties.size(); ++id) {
    variables.add(builder.load(column::of(id),
                               properties[id].is_float(scalar_type) ? ir::Type::real : ir::Type::integer));
  }
}

void SpriteValues::store_properties() {
  for (PropertyId id = 0; id < properties.size(); ++id) builder.store(column::of(id), variables[id]);
}

SlotValues::SlotValues(SpriteValues& sprite, const Code& code, std::uint32_t site_flag)
    : sprite_(sprite),
      builder_(sprite.builder),
      variables_(sprite.variables),
      code_(code),
      site_flag_(site_flag) {
  for (SlotId id = 0; id < code.slots.size(); ++id)
    first_slot_ = variables_.add(read({code.slots[id].kind})) - id;
}

void SlotValues::keep_in(const StateLayout& layout, ir::Variables::Id first_local) {
  layout_ = &layout;
  first_local_ = first_local;
  // A local holds counts or nothing else, so all lanes count down at once, whichever wait they are at.
  for (const SlotId id : code_.kept_slots) {
    const ir::Variables::Id local = variable_of(id);
    if (!code_.slots[id].counts_runs || counts_.contains(local)) continue;
    // One that has run out stays at 1, so it never leaves the range that it began in.
    const Value goes_on = counts_[local] = variables_[local] > 1U;
    variables_.set(local, goes_on, variables_[local] - 1U);
  }
}

ir::Variables::Id SlotValues::variable_of(SlotId id) const {
  return is_kept(id) ? first_local_ + layout_->local_of(code_.slots[id]) : first_slot_ + id;
}

Value SlotValues::read(const Operand& operand) {
  if (!operand.is_slot)
    return builder_.emit({.op = ir::Op::constant, .type = ir_type(operand.kind), .index = operand.value});
  if (const auto known = constants_.find(operand.value); known != constants_.end()) return known->second;
  const Value value = variables_[variable_of(operand.value)];
  return is_kept(operand.value) ? from_word(value, operand.kind) : value;
}

void SlotValues::begin_from_word(SlotId id, Value word) {
  variables_.begin_life(variable_of(id), from_word(word, code_.slots[id].kind));
}

void SlotValues::write(SlotId id, Value lanes, Value value) {
  constants_.erase(id);
  variables_.set(variable_of(id), lanes, is_kept(id) ? to_word(value) : value);
}

void SlotValues::run(const Node& node, Value lanes, Value round) {
  switch (node.kind) {
    case NodeKind::define: {
      const Value value = compute(node, round);
      if (!is_kept(node.slot)) return variables_.begin_life(variable_of(node.slot), value);
      write(node.slot, lanes, value);
      if (value.constant()) constants_[node.slot] = value;
      return;
    }
    case NodeKind::assign: return write(node.slot, lanes, read(node.operands[0]));
    case NodeKind::set_property: return set_property(node.index, lanes, read(node.operands[0]));
    case NodeKind::spawn: return builder_.push(ir::QueueKind::spawn, node.index + 1, lanes, fields(node));
    case NodeKind::send: {
      std::vector<Value> row = fields(node);
      row.insert(row.begin() + 1, variables_[property::instance]);
      return builder_.push(ir::QueueKind::message, node.index | site_flag_, lanes, std::move(row));
    }
    case NodeKind::call: return ask(node, lanes);
    case NodeKind::sequence:
    case NodeKind::branch:
    case NodeKind::each:
    case NodeKind::loop:
    case NodeKind::sustain:
    case NodeKind::par:
    case NodeKind::race:
    case NodeKind::halt:
    case NodeKind::destroy: throw std::logic_error("a node that steers a program was taken for an action");
  }
}

void SlotValues::ask(const Node& node, Value lanes) {
  const std::vector<Value> arguments = fields(node);
  SlotId slot = node.slot;
  for (const Value answer :
       builder_.call(node.index, lanes, std::span(arguments).subspan(1), code_.sites[node.index].answers))
    begin_from_word(slot++, answer);
}

/// The program, then the operands.
std::vector<Value> SlotValues::fields(const Node& node) {
  std::vector values{sprite_.program};
  for (const Operand& operand : node.operands) values.push_back(to_word(read(operand)));
  return values;
}

void SlotValues::set_property(PropertyId id, Value lanes, Value value) {
  if (id == property::frame) value = wrap(value, builder_.load(column::frames));
  variables_.set(id, lanes, value.type() == variables_[id].type() ? value : to_int(value));
}

Value SlotValues::compute(const Node& node, Value round) {
  std::vector<Value> operands(node.operands.size());
  std::ranges::transform(node.operands, operands.begin(),
                         [&](const Operand& operand) { return read(operand); });
  const Value a = operands.empty() ? Value{} : operands.front(),
              b = operands.empty() ? Value{} : operands.back();
  switch (node.op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::fused: return fused(a, operands[1], b);
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::equal: return a.type() == ir::Type::mask ? !(a ^ b) : a == b;
    case Op::both: return a & b;
    case Op::either: return a | b;
    case Op::opposite: return !a;
    case Op::select: return select(a, operands[1], b);
    case Op::absolute: return float_of(bits_of(a) & 0x7FFFFFFFU);
    case Op::square_root: return sqrt(a);
    case Op::floor: return floor(a);
    case Op::sine: return maths::sine(a);
    case Op::cosine: return maths::cosine(a);
    case Op::noise: return maths::noise<Value>(operands);
    case Op::quotient: return quotient(a, operands[1], b);
    case Op::phase: return phase(a, b);
    case Op::to_number: return to_float(a);
    case Op::to_integer: return to_int(a);
    case Op::truncate: return truncate(a);
    case Op::copy: return a;
    case Op::count_down: return counts_.at(variable_of(node.operands[0].value));
    case Op::property: return variables_[node.index];
    case Op::key: return sprite_.key;
    case Op::operand: return builder_.operand(sprite_.program, node.index);
    case Op::seen: return read_seen(node.index, a);
    case Op::alive: return builder_.lookup(table::status, builder_.lookup(table::row_of_name, a)) != 0U;
    case Op::lookup:
      return builder_.lookup(table::first_of_world + node.index, a, ir_type(code_.slots[node.slot].kind));
    case Op::random: return random::unit(random::word(sprite_.key, draw_salt(a, round), node.index));
    case Op::seed: return random::child_key(sprite_.key, draw_salt(a, round), node.index);
  }
  throw std::logic_error("a node has no operation");
}

Value SlotValues::read_seen(PropertyId id, Value name) {
  const Value row = builder_.lookup(table::row_of_name, name);
  const Value word = builder_.lookup(table::seen(column::of(id)), row);
  const PropertyType type = sprite_.properties[id].type;
  if (type == PropertyType::by_program)
    return select((builder_.lookup(table::status, row) & 1U) == 0U, to_float(word), float_of(word));
  return type == PropertyType::integer ? to_float(word) : type == PropertyType::real ? float_of(word) : word;
}

}  // namespace sparkjit::motion
