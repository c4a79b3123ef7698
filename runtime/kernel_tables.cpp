#include "kernel_tables.hpp"

namespace sparkjit {
namespace {

/// The code, and the operands that have a bearing on where its sprites go.
std::vector<Word> routes_of(const Programs& programs, const Program& program) {
  using assembly::Opcode;
  std::vector<Word> routes{program.code};
  const auto* code = std::get_if<assembly::Code>(&programs.code(program.code));
  if (code == nullptr) return routes;
  for (const assembly::Instruction& instruction : *code) {
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::join || opcode == Opcode::leave || opcode == Opcode::swap_program)
      routes.push_back(program.operands[instruction.operand]);
    // Whether a sprite that loads a program stays in place depends on which one it had.
    if (opcode == Opcode::load_program) routes.push_back(programs.find(program.source));
  }
  return routes;
}

void append(std::vector<Word>& padded, Word value) { padded.insert(padded.end() - widest_vector, value); }

}  // namespace

KernelTables::KernelTables(const SceneData& scene, const Layout& layout, const NamedSprites& named,
                           const Outside& outside)
    : scene_(scene), named_(named), outside_(outside), tables_(table::seen(layout.first_past())) {
  tables_[table::inputs] = {inputs_.data(), input::count - 1};
  forget_programs();
}

void KernelTables::forget_programs() {
  first_operands_ = operand_names_ = operand_rows_ = representatives_ = std::vector<Word>(widest_vector);
  operands_.clear();
  first_with_routes_.clear();
  rows_by_operand_.clear();
  invalidate();
}

const Word* KernelTables::rows_of_operand(std::uint32_t n) {
  const tbb::spin_mutex::scoped_lock lock(mutex_);
  std::vector<Word>& rows = rows_by_operand_.try_emplace(n, widest_vector).first->second;
  for (ProgramId id = rows.size() - widest_vector; id < scene_.programs.size(); ++id) {
    append(rows, n < scene_.programs[id].operands.size() ? operand_rows_[first_operands_[id] + n] : 0);
  }
  return rows.data();
}

void KernelTables::catch_up() {
  is_stale_ = false;
  for (ProgramId id = first_operands_.size() - widest_vector; id < scene_.programs.size(); ++id) {
    const Program& program = scene_.programs[id];
    append(first_operands_, operand_names_.size() - widest_vector);
    for (const NameId name : program.operands) {
      operands_.insert(name);
      append(operand_names_, name);
      append(operand_rows_, named_.row_of(name));
    }
    append(representatives_,
           first_with_routes_.try_emplace(routes_of(scene_.programs, program), id).first->second);
  }
  inputs_[input::own_rows] = named_.own_rows();
  tables_[table::first_operand] = view(first_operands_);
  tables_[table::operand_names] = view(operand_names_);
  tables_[table::operand_rows] = view(operand_rows_);
  tables_[table::row_of_name] = view(named_.row_of_name());
  for (ColumnId id = 0; table::seen(id) < tables_.size(); ++id)
    tables_[table::seen(id)] = {named_.seen(id), named_.rows() - 1};
}

}  // namespace sparkjit
