#include "program_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reading.hpp"
#include "scene_reader.hpp"

namespace sparkjit {
namespace {

bool is_assembly_file(const std::filesystem::path& path) {
  return fold_case(path.extension().string()) == ".mcp";
}

}  // namespace

void ProgramReader::declare_module(Section& module) {
  const Field name = module["name"], source = module["source"], file = module["file"];
  if (static_cast<bool>(source) == static_cast<bool>(file))
    return module.fault("a [[motion]] has one source: give 'source' or 'file'");
  const std::string label = name.text().value_or(fmt::format("motion-{}", scene_.effect.modules.size() + 1));
  if (!module_names_.insert(label).second) return module.fault("another [[motion]] is named " + quote(label));
  std::optional<Snippet> snippet = source ? source.snippet() : read_named_file(file, scene_);
  if (!snippet) return;
  scene_.effect.modules.push_back({label});
  module_forms_.push_back(motion::declare_module(label, scene_.programs.keep(std::move(*snippet)),
                                                 scene_.draft.change_shared(), diagnostics_));
}

void ProgramReader::check_modules() {
  for (std::size_t n = 0; n < module_forms_.size(); ++n) {
    scene_.effect.modules[n].launches = motion::check_launches(module_forms_[n], scene_.draft, diagnostics_);
  }
  scene_.draft.check_definitions(nullptr, diagnostics_);
}

bool ProgramReader::has_assembly(Section& sprite) {
  return sprite["program"] || (sprite["file"].is_text() && is_assembly_file(*sprite["file"].text()));
}

ProgramId ProgramReader::read_sprite_program(Section& sprite, std::uint32_t body) {
  const Field program = sprite["program"], motion = sprite["motion"], file = sprite["file"];
  if ((program && motion) || (file && (program || motion))) {
    (file ? file : motion).fault("a sprite has one program: give 'program', 'motion' or 'file'");
    return 0;
  }
  if (file.is_text() && !is_program_file(*file.text())) {
    file.expected("a file that ends in .mcp, .motion or .json");
    return 0;
  }
  std::optional<Snippet> snippet = program  ? program.snippet()
                                   : motion ? motion.snippet()
                                            : read_named_file(file, scene_);
  if (!snippet) return 0;
  const bool is_assembly = has_assembly(sprite);
  const auto [known, is_new] = by_text_.try_emplace({is_assembly, body, snippet->text});
  if (is_new) {
    const Snippet& kept = scene_.programs.keep(std::move(*snippet));
    known->second = is_assembly ? scene_.draft.check_assembly(kept, diagnostics_)
                                : motion::check_source(kept, {.body = body}, scene_.draft, diagnostics_);
  }
  return known->second;
}

bool is_program_file(const std::filesystem::path& path) {
  const std::string ending = fold_case(path.extension().string());
  return ending == ".mcp" || ending == ".motion" || ending == ".json";
}

void check_program_file(const std::filesystem::path& path) {
  Catalog catalog{std::make_shared<SceneFacts>()};
  Draft draft(catalog);
  catalog.symbols.accept_any_name();
  Diagnostics diagnostics;
  const Snippet snippet = Snippet::whole(SourceFile::read(path));
  if (is_assembly_file(path)) {
    draft.check_assembly(snippet, diagnostics);
  } else {
    motion::check_lone_source(snippet, draft, diagnostics);
  }
  diagnostics.throw_if_any();
}

}  // namespace sparkjit
