#include "definitions.hpp"

#include <algorithm>

namespace sparkjit::motion {
namespace {

const Snippet& prelude_snippet() {
  static const Snippet snippet = Snippet::whole(SourceFile::from_text(
#include "prelude.inc"
      , "prelude.motion"));
  return snippet;
}

void gather_assigned(Forms forms, SymbolSet& assigned) {
  for (const Datum& form : forms) {
    if (form.head() == "set!" && form.items.size() > 1) assigned.insert(form.items[1].word);
    gather_assigned(form.items, assigned);
  }
}

std::optional<Function::Kind> kind_defined_by(const Datum& form) {
  if (form.head() == "defn") return Function::Kind::instant;
  if (form.head() == "defmotion") return Function::Kind::lasting;
  if (form.head() == "%defform" && is_in_prelude(form)) return Function::Kind::form;
  return std::nullopt;
}

}  // namespace

Function Function::parse(Kind kind, const Datum& parameters, Forms body, Diagnostics& diagnostics) {
  Function function{.kind = kind, .body = body};
  if (!parameters.is_list())
    diagnostics.add(parameters.place, "expected parameters in brackets, such as (side :power 600)");
  const std::vector<Datum>& items = parameters.items;
  SymbolSet seen;
  for (std::size_t n = 0; n < items.size(); ++n) {
    Parameter parameter{&items[n]};
    if (kind == Kind::form && items[n].word == "&rest") {
      function.rest = &items[++n];
      continue;
    }
    if (items[n].is_keyword()) {
      if (++n == items.size()) {
        diagnostics.add(items.back().place, "this keyword needs a default value");
        break;
      }
      parameter = {&items[n - 1], &items[n], true};
    } else if (items[n].is_list() && items[n].items.size() == 2) {
      parameter = {items[n].items.data(), &items[n].items[1]};
    }
    const Datum& name = *parameter.name;
    if (!name.is_symbol()) {
      diagnostics.add(name.place, "a parameter is a name, (name default) or :keyword default");
    } else if (!seen.insert(name.word.substr(parameter.is_keyword ? 1 : 0)).second) {
      diagnostics.add(name.place, "there is already a parameter " + quote(name.text));
    } else if (parameter.fallback == nullptr && !function.parameters.empty() &&
               function.parameters.back().fallback != nullptr) {
      diagnostics.add(name.place, "parameters without a default come first");
    } else {
      function.parameters.push_back(parameter);
    }
  }
  return function;
}

SymbolSet find_assigned(Forms forms) {
  SymbolSet assigned;
  gather_assigned(forms, assigned);
  return assigned;
}

std::vector<Datum> take_definitions(std::vector<Datum> forms, Definitions& definitions,
                                    Diagnostics& diagnostics, const std::string& module) {
  std::vector<Datum> others;
  for (Datum& form : forms) {
    const std::optional<Function::Kind> kind = kind_defined_by(form);
    if (!kind) {
      others.push_back(std::move(form));
    } else if (form.items.size() < 3 || !form.items[1].is_symbol()) {
      diagnostics.add(form.place,
                      "a definition is (" + form.items[0].word + " name (parameters...) body...)");
    } else {
      const auto definition =
          std::make_shared<Definition>(Definition{.form = std::move(form), .module = module});
      const Forms items = definition->form.items;
      definition->function = Function::parse(*kind, items[2], items.subspan(3), diagnostics);
      definition->assigned = find_assigned(items);
      if (!definitions.emplace(definition->name().word, definition).second) {
        diagnostics.add(definition->name().place, quote(definition->name().text) + " is already defined");
      }
    }
  }
  return others;
}

const Definitions& prelude() {
  static const Definitions definitions = [] {
    Definitions read_definitions;
    Diagnostics diagnostics;
    take_definitions(read(prelude_snippet(), diagnostics), read_definitions, diagnostics);
    diagnostics.throw_if_any();
    return read_definitions;
  }();
  return definitions;
}

bool is_in_prelude(const Datum& datum) { return datum.place.snippet == &prelude_snippet(); }

}  // namespace sparkjit::motion
