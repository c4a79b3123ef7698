#include "kernel_tables.hpp"

namespace sparkjit {
namespace {

/// The program, less the operands that have no bearing on where sprites go.
Program routes_of(const Programs& programs, const Symbols& symbols, Program program) {
  const auto changes_program = [](const assembly::Instruction& instruction) {
    return instruction.opcode == assembly::Opcode::load_program ||
           instruction.opcode == assembly::Opcode::swap_program;
  };
  const auto* code = std::get_if<assembly::Code>(&programs.code(program.code));
  if (code == nullptr || std::ranges::none_of(*code, changes_program)) {
    std::ranges::replace_if(program.operands, [&](NameId name) { return !symbols.list_of(name); }, 0);
  }
  return program;
}

Table padded(std::vector<Word>& values) {
  const auto last = static_cast<Word>(values.size());
  values.resize(values.size() + widest_vector);
  return {values.data(), last};
}

}  // namespace

KernelTables::KernelTables(const SceneData& scene, const Layout& layout, const NamedSprites& named)
    : tables_(table::seen(layout.first_past())) {
  std::map<Program, ProgramId> first_with_routes;
  for (ProgramId id = 0; id < scene.programs.size(); ++id) {
    const Program& program = scene.programs[id];
    first_operands_.push_back(operands_.size());
    for (const NameId name : program.operands) operands_.push_back(named.handle_of(name));
    representatives_.push_back(
        first_with_routes.try_emplace(routes_of(scene.programs, scene.symbols, program), id).first->second);
  }
  padded(representatives_);
  inputs_[input::own_rows] = named.own_rows();
  tables_[table::inputs] = {inputs_.data(), input::count - 1};
  tables_[table::first_operand] = padded(first_operands_);
  tables_[table::operands] = padded(operands_);
  tables_[table::status] = {named.statuses(), named.rows() - 1};
  for (ColumnId id = 0; id < layout.first_past(); ++id)
    tables_[table::seen(id)] = {named.seen(id), named.rows() - 1};
}

}  // namespace sparkjit
