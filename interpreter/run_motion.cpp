#include "run_motion.hpp"

#include <utility>

namespace sparkjit::interpreter {

using motion::Node;
using motion::NodeKind;
using motion::Op;
namespace sustain_part = motion::sustain_part;
namespace loop_part = motion::loop_part;

void MotionRunner::begin(Sprite& sprite, ProgramId program, const motion::Code& code) {
  sprite_ = &sprite;
  program_ = program;
  code_ = &code;
  if (slots_.size() < code.slots.size()) slots_.resize(code.slots.size());
  round_ = rounds_ = 0;
  halted_ = false;
}

void MotionRunner::run(Sprite& sprite) {
  const Catalog& catalog = world_.catalog;
  const motion::Code& code = *catalog.programs.tree_of(sprite.body.program);
  begin(sprite, sprite.body.program, code);
  sprite.state.resize(code.state_words());
  const std::span<Word> kept = std::span(sprite.state).subspan(code.flag_words());
  for (std::size_t n = 0; n < kept.size(); ++n) slots_[code.kept_slots[n]] = kept[n];

  start(code.before);
  if ((sprite.state[0] & 1) == 0) {
    sprite.state[0] |= 1;
    start(code.body);
  } else if (is_waiting(code.body)) {
    resume(code.body);
  }
  if (std::exchange(halted_, false)) cut_off(code.body);
  start(code.after);
  for (std::size_t n = 0; n < kept.size(); ++n) kept[n] = slots_[code.kept_slots[n]];

  if (code.role == motion::Role::level_wide) return;
  std::array<Word, motion::push_sum::count> sums{};
  std::ranges::transform(code.pushes, sums.begin(), [&](const motion::Operand& sum) { return read(sum); });
  begin(sprite, program_, catalog.movement->code);
  run_routine(code_->routines[static_cast<std::size_t>(code.role)], sums);
}

void MotionRunner::set_up_child(Sprite& child, const SpawnOrder& order, Word index) {
  const Programs& programs = world_.catalog.programs;
  begin(child, order.origin, *programs.tree_of(order.origin));
  const motion::Routine& routine = code_->routines[order.routine];
  slots_[routine.inputs[0]] = index;
  for (std::size_t n = 1; n < routine.inputs.size(); ++n)
    slots_[routine.inputs[n]] = order.fields[motion::spawn_field::first_capture + n - 1];
  start(routine.body);
}

std::optional<std::vector<Word>> MotionRunner::apply(Sprite& stand_in, const motion::Code& code,
                                                     std::uint32_t routine, std::span<const Word> inputs) {
  begin(stand_in, 0, code);
  if (!run_routine(code.routines[routine], inputs)) return std::nullopt;
  std::vector<Word> results;
  for (const motion::Operand& result : code.routines[routine].results) results.push_back(read(result));
  return results;
}

bool MotionRunner::run_routine(const motion::Routine& routine, std::span<const Word> inputs) {
  for (std::size_t n = 0; n < inputs.size(); ++n) slots_[routine.inputs[n]] = inputs[n];
  return start(routine.body);
}

bool MotionRunner::start(const Node& node) {
  switch (node.kind) {
    case NodeKind::sequence: return start_each(node.children);
    case NodeKind::branch: return start(node.children[read(node.operands[0]) != 0 ? 0 : 1]);
    case NodeKind::each: return start_counted(node);
    case NodeKind::loop: return start_rounds(node);
    case NodeKind::sustain:
      return holds(node, sustain_part::round_test, sustain_part::round_test) ? start_sustained_body(node)
                                                                             : !halted_;
    case NodeKind::par:
    case NodeKind::race: return run_branches(node, false);
    case NodeKind::destroy: sprite_->alive = false; [[fallthrough]];
    case NodeKind::halt: halted_ = true; return false;
    default: act(node); return true;
  }
}

bool MotionRunner::resume(const Node& node) {
  if (node.kind == NodeKind::sustain) return resume_sustain(node);
  if (node.kind == NodeKind::par || node.kind == NodeKind::race) return run_branches(node, true);
  const auto child = std::ranges::find_if(node.children, [&](const Node& any) { return is_waiting(any); });
  if (!resume(*child)) return false;
  if (node.kind == NodeKind::loop) return holds(node, loop_part::test, 0) ? start_rounds(node) : !halted_;
  return node.kind == NodeKind::branch || start_each({child + 1, node.children.end()});
}

bool MotionRunner::start_each(std::span<const Node> nodes) {
  return std::ranges::all_of(nodes, [&](const Node& node) { return start(node); });
}

bool MotionRunner::start_counted(const Node& node) {
  for (std::int32_t index = 0, count = read(node.operands[0]); index < count; ++index) {
    slots_[node.slot] = index;
    if (!start_round(node.children[0], count - index)) return false;
  }
  return true;
}

bool MotionRunner::start_rounds(const Node& node) {
  for (Word iteration = 1; start_round(node.children[loop_part::body], iteration); ++iteration) {
    ++rounds_;
    if (!holds(node, loop_part::test, 0)) return !halted_;
    if (rounds_ >= code_->budget) return start(node.children[loop_part::over_budget]);
  }
  return false;
}

bool MotionRunner::start_round(const Node& body, Word iteration) {
  const Word outer = std::exchange(round_, motion::next_round(round_, iteration));
  const bool finished = start(body);
  round_ = outer;
  return finished;
}

bool MotionRunner::start_sustained_body(const Node& node) {
  const Node& body = node.children[sustain_part::body];
  if (!node.repeats) return start(body);
  motion::set_waiting(sprite_->state, node.waits.first, start_round(body, 1));
  return false;
}

bool MotionRunner::resume_sustain(const Node& node) {
  if (!holds(node, sustain_part::step_test, sustain_part::step_test)) return cut_off(node);
  if (const Node& body = node.children[sustain_part::body]; is_waiting(body)) {
    if (!resume(body)) return false;
    if (!node.repeats || !holds(node, sustain_part::round_test, sustain_part::round_test)) return !halted_;
  }
  return start_sustained_body(node);
}

bool MotionRunner::run_branches(const Node& node, bool resuming) {
  for (const Node& branch : node.children) {
    if (resuming && !is_waiting(branch)) continue;
    const bool finished = resuming ? resume(branch) : start(branch);
    if (halted_ || (finished && node.kind == NodeKind::race)) return cut_off(node);
  }
  return !node.waits.any() || !is_waiting(node);
}

bool MotionRunner::holds(const Node& node, std::size_t test, std::size_t operand) {
  return start(node.children[test]) && read(node.operands[operand]) != 0;
}

/// Returns whether the program goes on.
bool MotionRunner::cut_off(const Node& node) {
  for (std::uint32_t wait = node.waits.first; wait < node.waits.end; ++wait)
    motion::set_waiting(sprite_->state, wait, false);
  return !halted_;
}

void MotionRunner::act(const Node& node) {
  const auto append_operands = [&](std::vector<Word>& words) {
    for (const motion::Operand& operand : node.operands) words.push_back(read(operand));
  };
  Body& body = sprite_->body;
  switch (node.kind) {
    case NodeKind::define: slots_[node.slot] = compute(node); break;
    case NodeKind::assign: slots_[node.slot] = read(node.operands[0]); break;
    case NodeKind::set_property: {
      const Word value = read(node.operands[0]);
      const bool truncates = node.index < property::frame && body.scalar_type == ScalarType::integers;
      body[node.index] = node.index == property::frame ? wrap(value, body.frames)
                         : truncates                   ? to_int(float_of(value))
                                                       : value;
      break;
    }
    case NodeKind::spawn:
      world_.spawned += read(node.operands[motion::spawn_field::count]);
      if (world_.spawned <= world_.environment.max_sprites)
        append_operands(world_.spawns.emplace_back(SpawnOrder{program_, node.index}).fields);
      break;
    case NodeKind::send: {
      std::vector<Word>& messages = world_.messages_of(*sprite_);
      messages.insert(
          messages.end(),
          {program_, node.index | (code_ == &world_.catalog.movement->code ? motion::movement_site : 0),
           body[property::instance]});
      append_operands(messages);
      break;
    }
    default: ask(node);
  }
}

Word MotionRunner::compute(const Node& node) {
  std::array<Word, 3> operands{};
  std::ranges::transform(node.operands, operands.begin(),
                         [&](const motion::Operand& operand) { return read(operand); });
  switch (node.op) {
    case Op::count_down: return static_cast<std::int32_t>(--slots_[node.operands[0].value]) > 0 ? 1 : 0;
    case Op::property: return sprite_->body[node.index];
    case Op::key: return sprite_->key;
    case Op::operand: return world_.catalog.programs[program_].operands[node.index];
    case Op::seen: return read_other(node.index, operands[0]);
    case Op::alive: return world_.seen(operands[0]) != nullptr ? 1 : 0;
    case Op::lookup: {
      const std::vector<Word>& table = world_.environment.tables[node.index];
      return table[std::min<std::size_t>(operands[0], table.size() - 1)];
    }
    case Op::random:
      return bits_of(
          random::unit(random::word(sprite_->key, motion::draw_salt(operands[0], round_), node.index)));
    case Op::seed: return random::child_key(sprite_->key, motion::draw_salt(operands[0], round_), node.index);
    default: return motion::evaluate(node.op, node.operands[0].kind, {operands.data(), node.operands.size()});
  }
}

Word MotionRunner::read_other(PropertyId id, NameId name) const {
  const Body* const other = world_.seen(name);
  if (other == nullptr) return 0;
  return id < property::standard_count ? bits_of(other->as_float(id)) : (*other)[id];
}

void MotionRunner::ask(const Node& node) {
  const std::size_t fields = node.operands.size(), answers = code_->sites[node.index].answers;
  call_rows_.resize(fields + answers);
  for (std::size_t n = 0; n < fields; ++n) call_rows_[n][0] = read(node.operands[n]);
  world_.environment.answer(world_.catalog.programs[program_].code, node.index, 1, call_rows_.data());
  for (std::size_t n = 0; n < answers; ++n) slots_[node.slot + n] = call_rows_[fields + n][0];
}

}  // namespace sparkjit::interpreter
