#include "run_assembly.hpp"

namespace sparkjit::interpreter {
namespace {

using assembly::Instruction;
using assembly::Opcode;

std::int32_t read(const Body& body, PropertyId id) {
  return body.is_float(id) ? to_int(float_of(body.standard[id])) : body.standard[id];
}

void set(Body& body, PropertyId id, Word value) {
  if (id == property::frame) value = wrap(value, body.frames);
  body.standard[id] = body.is_float(id) ? bits_of(to_float(value)) : value;
}

void add(Body& body, PropertyId id, Word value) {
  if (body.is_float(id)) {
    body.standard[id] = bits_of(float_of(body.standard[id]) + to_float(value));
  } else {
    set(body, id, body.standard[id] + value);
  }
}

class Run {
 public:
  Run(Sprite& runner, Word salt, Surroundings& world)
      : runner_(runner), salt_(salt), world_(world), catalog_(world.catalog) {}

  void go() {
    for (const Instruction& instruction : std::get<assembly::Code>(catalog_.programs.code(program_.code))) {
      if (!execute(instruction)) break;
    }
    if (!loaded_program_) ++current_->body[property::tick];
    if (current_ != &runner_) ++runner_.body[property::tick];
  }

 private:
  /// Returns whether the run goes on.
  bool execute(const Instruction& instruction) {
    Body& body = current_->body;
    const PropertyId target = instruction.target;
    const assembly::Source& from = instruction.source;
    const std::int32_t source =
        from.is_property ? read(body, from.value) : static_cast<std::int32_t>(from.value);
    switch (instruction.opcode) {
      case Opcode::set: set(body, target, source); return true;
      case Opcode::add: add(body, target, source); return true;
      case Opcode::jitter: add(body, target, jitter(instruction, source)); return true;
      case Opcode::exit_if_equal: return read(body, target) != source;
      case Opcode::exit_if_not_equal: return read(body, target) == source;
      case Opcode::exit_if_less: return read(body, target) >= source;
      case Opcode::exit_if_greater: return read(body, target) <= source;
      case Opcode::chance: return chance(instruction, source);
      case Opcode::exit_if_hit: return !hits(instruction);
      case Opcode::exit_if_missed: return hits(instruction);
      case Opcode::sound: sound(instruction); return true;
      case Opcode::join: current_->join(list(instruction)); return true;
      case Opcode::leave: std::erase(current_->lists, list(instruction)); return true;
      case Opcode::destroy: current_->alive = false; return false;
      case Opcode::exit: return false;
      default: return execute_with_other(instruction);
    }
  }

  bool execute_with_other(const Instruction& instruction) {
    const NameId name = scoped_name(instruction);
    const Body* other = world_.is_named(runner_, name) ? &runner_.body : world_.seen(name);
    if (other == nullptr) return false;
    Body& body = current_->body;
    const PropertyId target = instruction.target;
    switch (instruction.opcode) {
      case Opcode::track: set(body, target, read(*other, target)); return true;
      case Opcode::average:
        set(body, target, (std::int64_t{read(body, target)} + read(*other, target)) / 2);
        return true;
      case Opcode::clone: clone(instruction, *other); return true;
      case Opcode::swap_program: world_.swap_programs_later(*current_, name); return true;
      default:
        current_->take_program(other->program, other->scalar_type);
        loaded_program_ = true;
        return false;
    }
  }

  void clone(const Instruction& instruction, const Body& source) {
    Sprite& child = world_.make(source, random::child_key(current_->key, salt_, instruction.draw.site));
    if (source.program != 0) child.body[property::tick] = 0;
    // An earlier clone is out of reach from here on, so its run is over.
    if (current_ != &runner_) ++current_->body[property::tick];
    current_ = &child;
    start_ = position();
  }

  std::array<float, 2> position() const {
    return {current_->body.as_float(property::xpos), current_->body.as_float(property::ypos)};
  }

  bool hits(const Instruction& instruction) const {
    const Body& body = current_->body;
    const auto box = [&, first = *catalog_.schema.box()](PropertyId side) {
      return float_of(body[first + side]);
    };
    std::array<CallRow, collision_field::count + collision_answer::count> rows;
    std::size_t n = 0;
    rows[n++][0] = scoped_name(instruction);
    rows[n++][0] = current_->key;
    for (const float value : {start_[0] + box(0), start_[1] + box(1), body.as_float(property::xvel),
                              body.as_float(property::yvel), box(2), box(3)}) {
      rows[n++][0] = bits_of(value);
    }
    world_.environment.answer(program_.code, 0, 1, rows.data());
    return rows[n + collision_answer::hit][0] != 0;
  }

  void sound(const Instruction& instruction) {
    std::vector<Word>& messages = world_.messages_of(*current_);
    messages.insert(messages.end(), {program_id_, instruction.operand, runner_.body[property::instance],
                                     bits_of(position()[0]), bits_of(position()[1])});
  }

  Word jitter(const Instruction& instruction, Word amount) const {
    const Word bits = instruction.draw.bits(current_->key, salt_);
    const Word reach = assembly::jitter_reach(amount), range = 2 * reach + 1;
    return (instruction.source.is_property ? mul_high(bits, range) : random::below_constant(bits, range)) -
           reach;
  }

  bool chance(const Instruction& instruction, std::int32_t range) const {
    if (instruction.source.is_property && range < 2) return true;
    return mul_high(instruction.draw.bits(current_->key, salt_), range) == 0;
  }

  NameId scoped_name(const Instruction& instruction) const {
    return catalog_.facts->scoped(program_.operands[instruction.operand], runner_.body[property::instance]);
  }

  ListId list(const Instruction& instruction) const {
    return *catalog_.symbols.list_of(program_.operands[instruction.operand]);
  }

  Sprite& runner_;
  Word salt_;
  Surroundings& world_;
  const Catalog& catalog_;
  ProgramId program_id_ = runner_.body.program;
  const Program& program_ = catalog_.programs[program_id_];
  Sprite* current_ = &runner_;
  std::array<float, 2> start_ = position();  // Of the current sprite.
  bool loaded_program_ = false;
};

}  // namespace

void run_assembly(Sprite& runner, Word salt, Surroundings& world) { Run(runner, salt, world).go(); }

}  // namespace sparkjit::interpreter
