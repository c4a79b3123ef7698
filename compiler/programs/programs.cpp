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
  bytes_ += bytes_of(*programs_.back());
  return program_ids_[&programs_.back()->source] = programs_.size() - 1;
}

std::size_t Programs::bytes_of(const Program& program) const {
  const motion::Code* const tree = motion_code(program.code);
  const std::size_t text = program.source.text.size() + program.source.library.size();
  return 8192 + 8 * text + (tree != nullptr ? 256 * tree->slots.size() : 0);
}

Renumbering Programs::keep_only(const std::vector<bool>& used) {
  Renumbering ids{std::vector<ProgramId>(size()), std::vector<CodeId>(code_count())};
  Programs kept;
  kept.snippets_ = snippets_;
  for (ProgramId id = 1; id < size(); ++id) ids.codes[programs_[id]->code] |= used[id] ? 1 : 0;
  for (CodeId id = 1; id < code_count(); ++id) {
    if (ids.codes[id] == 0) continue;
    kept.code_ids_[codes_[id].get()] = ids.codes[id] = kept.code_count();
    kept.codes_.push_back(codes_[id]);
  }
  for (ProgramId id = 1; id < size(); ++id) {
    if (!used[id]) continue;
    std::shared_ptr<const Program> program = programs_[id];
    if (ids.codes[program->code] != program->code) {
      const auto copy = std::make_shared<Program>(*program);
      copy->code = ids.codes[program->code];
      program = copy;
    }
    kept.program_ids_[&program->source] = ids.programs[id] = kept.size();
    kept.programs_.push_back(program);
    kept.bytes_ += kept.bytes_of(*program);
  }
  *this = std::move(kept);
  return ids;
}

ProgramId Programs::find(const ProgramSource& source) const {
  const auto known = program_ids_.find(&source);
  return known != program_ids_.end() ? known->second : 0;
}

}  // namespace sparkjit
