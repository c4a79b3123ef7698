#include "lower_assembly.hpp"

#include <algorithm>

#include "ir_builder.hpp"

namespace sparkjit::assembly {
namespace {

using ir::Type;
using ir::Value;

bool is_clone(const Instruction& instruction) { return instruction.opcode == Opcode::clone; }

std::optional<Change> change_of(const Instruction& instruction) {
  constexpr std::array<std::pair<Opcode, Change::Kind>, 5> kinds{
      {{Opcode::join, Change::Kind::join},
       {Opcode::leave, Change::Kind::leave},
       {Opcode::load_program, Change::Kind::load_program},
       {Opcode::swap_program, Change::Kind::swap_program},
       {Opcode::destroy, Change::Kind::die}}};
  const auto* const found =
      std::ranges::find(kinds, instruction.opcode, &std::pair<Opcode, Change::Kind>::first);
  return found != kinds.end() ? std::optional(Change{found->second, instruction.operand}) : std::nullopt;
}

class AssemblyLowering {
 public:
  /// `birth` is the clone that began this part, or null for part 0.
  AssemblyLowering(const Instruction* birth, std::uint32_t part, ScalarType scalar_type,
                   const Catalog& catalog)
      : birth_(birth),
        part_(part),
        schema_(catalog.schema),
        scope_(builder_.load(column::instance) * catalog.facts->name_stride) {
    for (PropertyId id = 0; id < property::standard_count; ++id) {
      const bool is_float = schema_.properties()[id].is_float(scalar_type);
      values_[id] = builder_.load(column::of(id), is_float ? Type::real : Type::integer);
    }
    start_ = {values_[property::xpos], values_[property::ypos]};
    if (birth == nullptr) return;
    key_ = random::child_key(key_, salt_, birth->draw.site);
    origin_ = builder_.load(schema_.first_local() + birth_local::origin);
    runner_ = builder_.load(schema_.first_local() + birth_local::runner);
  }

  Part lower(std::span<const Instruction> code) {
    for (const Instruction& instruction : code) {
      execute(instruction);
      if (const std::optional<Change> change = change_of(instruction)) note_change(*change);
      if (is_clone(instruction)) break;
    }
    values_[property::tick] = select(keeps_tick_, values_[property::tick], values_[property::tick] + 1U);
    for (PropertyId id = 0; id < property::standard_count; ++id) builder_.store(column::of(id), values_[id]);
    builder_.store(column::key, key_);
    result_.function = builder_.finish();
    return std::move(result_);
  }

 private:
  void execute(const Instruction& instruction) {
    const PropertyId target = instruction.target;
    switch (instruction.opcode) {
      case Opcode::set: set(target, source(instruction)); break;
      case Opcode::add: add(target, source(instruction)); break;
      case Opcode::jitter: add(target, jitter(instruction)); break;
      case Opcode::track: set(target, read_other(instruction)); break;
      case Opcode::average: set(target, average(read(target), read_other(instruction))); break;
      case Opcode::exit_if_equal: exit_if(read(target) == source(instruction)); break;
      case Opcode::exit_if_not_equal: exit_if(read(target) != source(instruction)); break;
      case Opcode::exit_if_less: exit_if(read(target) < source(instruction)); break;
      case Opcode::exit_if_greater: exit_if(read(target) > source(instruction)); break;
      case Opcode::chance: exit_if(!chance(instruction)); break;
      case Opcode::exit_if_hit: exit_if(hits(instruction)); break;
      case Opcode::exit_if_missed: exit_if(!hits(instruction)); break;
      case Opcode::sound:
        builder_.push(ir::QueueKind::message, instruction.operand, active_,
                      {origin_, builder_.load(column::instance), as_float(values_[property::xpos]),
                       as_float(values_[property::ypos])});
        break;
      // The runtime looks at the prototype, once for the births and not for every lane here.
      case Opcode::clone:
        builder_.push(ir::QueueKind::clone, part_ + 1, active_, {key_, origin_, runner_, scope_});
        result_.prototype = instruction.operand;
        break;
      case Opcode::load_program:
        living_row(instruction);
        keeps_tick_ = active_;
        break;
      case Opcode::swap_program: living_row(instruction); break;
      case Opcode::exit:
      case Opcode::join:
      case Opcode::leave:
      case Opcode::destroy: break;
    }
  }

  /// Changes with no exit between them share a mark.
  void note_change(const Change& change) {
    if (!marked_ || !marked_->is(active_)) {
      builder_.mark(active_);
      marked_ = active_;
      result_.changes_at_mark.emplace_back();
    }
    result_.changes.push_back(change);
    result_.changes_at_mark.back() = result_.changes.size();
  }

  void exit_if(Value condition) { active_ = active_ & !condition; }

  Value read(PropertyId id) { return values_[id].type() == Type::real ? to_int(values_[id]) : values_[id]; }

  Value source(const Instruction& instruction) {
    const Source& from = instruction.source;
    return from.is_property ? read(from.value) : builder_.integer(from.value);
  }

  Value as_type_of(PropertyId id, Value integer) {
    return values_[id].type() == Type::real ? to_float(integer) : integer;
  }
  void set(PropertyId id, Value integer) { write(id, as_type_of(id, integer)); }
  void add(PropertyId id, Value integer) { write(id, values_[id] + as_type_of(id, integer)); }

  void write(PropertyId id, Value value) {
    if (id == property::frame) value = wrap(value, builder_.load(column::frames));
    values_[id] = select(active_, value, values_[id]);
  }

  Value jitter(const Instruction& instruction) {
    const Value bits = instruction.draw.bits(key_, salt_);
    if (!instruction.source.is_property) {
      const Word reach = jitter_reach(instruction.source.value);
      return random::below_constant(bits, 2 * reach + 1) - reach;
    }
    const Value amount = source(instruction);
    const Value size = select(amount < 0U, builder_.integer(0) - amount, amount);
    const Value reach = size - (size >> 31U);
    return mul_high(bits, reach + reach + 1U) - reach;
  }

  Value chance(const Instruction& instruction) {
    const Value bits = instruction.draw.bits(key_, salt_);
    if (!instruction.source.is_property) return random::one_in_constant(bits, instruction.source.value);
    const Value range = source(instruction);
    return (range < 2U) | (mul_high(bits, range) == 0U);
  }

  /// The floor of the exact mean, then one more if it was negative and inexact.
  static Value average(Value a, Value b) {
    const Value differing = a ^ b;
    const Value floored = (a & b) + ((differing >> 1U) | (differing & 0x80000000U));
    return floored + ((floored >> 31U) & differing);
  }

  static Value as_float(Value value) { return value.type() == Type::real ? value : to_float(value); }

  Value hits(const Instruction& instruction) {
    const auto box = [&](PropertyId side) {
      return builder_.load(column::of(*schema_.box() + side), Type::real);
    };
    const std::array<Value, collision_field::count> fields{
        builder_.operand(origin_, instruction.operand) + scope_,
        key_,
        as_float(start_[0]) + box(0),
        as_float(start_[1]) + box(1),
        as_float(values_[property::xvel]),
        as_float(values_[property::yvel]),
        box(2),
        box(3)};
    return builder_.call(0, active_, fields, collision_answer::count)[collision_answer::hit] != 0U;
  }

  /// The row of the sprite that the instruction names. Lanes for which it is dead exit.
  Value living_row(const Instruction& instruction) {
    const Value row =
        builder_.lookup(table::row_of_name, builder_.operand(origin_, instruction.operand) + scope_);
    exit_if(builder_.lookup(table::status, row) == 0U);
    return row;
  }

  Value read_other(const Instruction& instruction) {
    const PropertyId id = instruction.target;
    Value row = living_row(instruction);
    const Value is_runner = builder_.lookup(table::seen(column::handle), row) == runner_;
    if (birth_ != nullptr) row = select(is_runner, row + builder_.input(input::own_rows), row);
    Value value = builder_.lookup(table::seen(column::of(id)), row);
    if (schema_.properties()[id].type == PropertyType::by_program) {
      value = select((builder_.lookup(table::status, row) & 1U) == 0U, value, to_int(float_of(value)));
    }
    return birth_ != nullptr ? value : select(is_runner, values_[id], value);
  }

  const Instruction* birth_;
  std::uint32_t part_;
  const Schema& schema_;
  ir::Builder builder_;
  Value scope_;
  std::array<Value, 2> start_;
  Part result_;
  std::array<Value, property::standard_count> values_;
  Value salt_ = builder_.input(input::wave_salt);
  Value key_ = builder_.load(column::key);
  Value origin_ = builder_.load(column::program);
  Value runner_ = builder_.load(column::handle);
  Value active_ = builder_.mask(true);
  Value keeps_tick_ = builder_.mask(false);
  std::optional<Value> marked_;
};

}  // namespace

std::uint32_t count_parts(const Code& code) { return 1 + std::ranges::count_if(code, is_clone); }

std::vector<Change> named_changes(const Code& code, bool of_newborns_too) {
  std::vector<Change> changes;
  for (const Instruction& instruction : code) {
    if (is_clone(instruction) && !of_newborns_too) break;
    if (const std::optional<Change> change = change_of(instruction);
        change && change->kind != Change::Kind::die)
      changes.push_back(*change);
  }
  return changes;
}

Part lower(const Catalog& catalog, const Code& code, std::uint32_t part, ScalarType scalar_type) {
  auto first = code.begin();
  for (std::uint32_t n = 0; n < part; ++n) first = std::find_if(first, code.end(), is_clone) + 1;
  return AssemblyLowering(part == 0 ? nullptr : &first[-1], part, scalar_type, catalog)
      .lower({first, code.end()});
}

}  // namespace sparkjit::assembly
