#include "programs.hpp"

namespace sparkjit {

Programs::Programs() : codes_{std::make_shared<Code>()}, programs_{std::make_shared<Program>()} {}

ProgramId Programs::add(Code code, Program program) {
  if (const ProgramId known = find(program.source); known != 0) return known;
  const auto known_code = code_ids_.find(&code);
  program.code = known_code != code_ids_.end() ? known_code->second : codes_.size();
  if (known_code == code_ids_.end())
    code_ids_[codes_.emplace_back(std::make_shared<Code>(std::move(code))).get()] = program.code;
  programs_.push_back(std::make_shared<Program>(std::move(program)));
  return program_ids_[&programs_.back()->source] = programs_.size() - 1;
}

void Programs::forget_from(ProgramId first_program, CodeId first_code) {
  for (; programs_.size() > first_program; programs_.pop_back())
    program_ids_.erase(&programs_.back()->source);
  for (; codes_.size() > first_code; codes_.pop_back()) code_ids_.erase(codes_.back().get());
}

ProgramId Programs::find(const ProgramSource& source) const {
  const auto known = program_ids_.find(&source);
  return known != program_ids_.end() ? known->second : 0;
}

}  // namespace sparkjit
