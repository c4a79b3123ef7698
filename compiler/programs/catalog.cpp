#include "catalog.hpp"

namespace sparkjit {

void Catalog::build_movement() {
  movement =
      std::make_shared<Checked<motion::Code>>(motion::build_movement({*facts, symbols, schema, shared}));
}

template <class Language>
ProgramId Draft::add(std::optional<Checked<Language>> checked, ProgramSource source) {
  if (!checked) return 0;
  source.text = std::move(checked->text);
  source.library = std::move(checked->library);
  if (const ProgramId known = catalog_.programs.find(source); known != 0) return known;
  const auto [entry, is_new] = ids_.try_emplace(source, catalog_.programs.size() + programs_.size());
  if (is_new)
    programs_.emplace_back(std::move(checked->code),
                           Program{std::move(checked->links), 0, std::move(source)});
  return entry->second;
}

ProgramId Draft::check_assembly(const Snippet& snippet, Diagnostics& diagnostics) {
  return add(assembly::check_program(snippet, symbols(), schema, diagnostics), {});
}

ProgramId Draft::check_motion(const motion::Request& request, Diagnostics& diagnostics,
                              const motion::Definitions* library) {
  return add(
      motion::check_program(request, surroundings(library), diagnostics),
      {.is_motion = true, .role = request.role, .body = request.body, .sends_result = request.sends_result});
}

void Draft::check_definitions(const motion::Definitions* own, Diagnostics& diagnostics,
                              const motion::Definitions* library) {
  motion::check_definitions(own, surroundings(library), diagnostics);
}

const motion::Code* Draft::tree_of(ProgramId program) const {
  const Programs& known = catalog_.programs;
  return program < known.size() ? known.tree_of(program)
                                : std::get_if<motion::Code>(&programs_[program - known.size()].first);
}

bool Draft::commit() && {
  const bool has_properties = schema.first_past() != catalog_.schema.first_past();
  if (has_properties) catalog_.schema = std::move(schema);
  if (shared_) catalog_.shared = std::move(*shared_);
  for (auto& [code, program] : programs_) {
    catalog_.needs.add(program);
    catalog_.programs.add(std::move(code), std::move(program));
  }
  return has_properties || shared_ || !programs_.empty();
}

}  // namespace sparkjit
