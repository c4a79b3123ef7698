#include "kernel_tables.hpp"

namespace sparkjit {
namespace {

/// The code, and the operands that have a bearing on where its sprites go.
std::vector<Word> routes_of(const Programs& programs, const Program& program) {
  std::vector<Word> routes{program.code};
  for (const Change& change : named_changes(programs.code(program.code), true)) {
    // Whether a sprite that loads a program stays in place depends on which one it had.
    routes.push_back(change.kind == Change::Kind::load_program ? programs.find(program.source)
                                                               : program.operands[change.operand]);
  }
  return routes;
}

void append(std::vector<Word>& padded, Word value) { padded.insert(padded.end() - widest_vector, value); }

}  // namespace

KernelTables::KernelTables(const Catalog& catalog, const Schema& schema, const NamedSprites& named,
                           const Environment& environment)
    : catalog_(catalog), named_(named), environment_(environment), tables_(table::seen(schema.first_past())) {
  tables_[table::inputs] = {inputs_.data(), input::count - 1};
  forget_programs();
}

void KernelTables::forget_programs() {
  first_operands_ = operand_names_ = representatives_ = std::vector<Word>(widest_vector);
  first_with_routes_.clear();
  invalidate();
}

const Word* KernelTables::rows_of_operand(std::uint32_t n) {
  const tbb::spin_mutex::scoped_lock lock(mutex_);
  std::vector<Word>& rows = rows_by_operand_.try_emplace(n, widest_vector).first->second;
  for (ProgramId id = rows.size() - widest_vector; id < catalog_.programs.size(); ++id)
    append(rows,
           n < catalog_.programs[id].operands.size() ? named_.row_of(catalog_.programs[id].operands[n]) : 0);
  return rows.data();
}

void KernelTables::sync() {
  is_stale_ = false;
  rows_by_operand_.clear();
  for (ProgramId id = first_operands_.size() - widest_vector; id < catalog_.programs.size(); ++id) {
    const Program& program = catalog_.programs[id];
    append(first_operands_, operand_names_.size() - widest_vector);
    for (const NameId name : program.operands) append(operand_names_, name);
    append(representatives_,
           first_with_routes_.try_emplace(routes_of(catalog_.programs, program), id).first->second);
  }
  inputs_[input::own_rows] = named_.own_rows();
  tables_[table::first_operand] = view(first_operands_);
  tables_[table::operand_names] = view(operand_names_);
  tables_[table::row_of_name] = view(named_.row_of_name());
  for (ColumnId id = 0; table::seen(id) < tables_.size(); ++id)
    tables_[table::seen(id)] = {named_.seen(id), named_.rows() - 1};
}

}  // namespace sparkjit
