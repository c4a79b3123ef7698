#pragma once

#include <map>
#include <memory>
#include <unordered_set>

#include "datum.hpp"

namespace sparkjit::motion {

struct Parameter {
  const Datum* name = nullptr;
  const Datum* fallback = nullptr;  // Null if it must be given.
  bool is_keyword = false;
};

/// The parameters and body of a `defn`, a `defmotion` or a `lambda`. It points into its form.
struct Function {
  enum class Kind : std::uint8_t {
    instant,
    lasting,
    form,  // The prelude's own: an argument is expanded wherever the body names it.
  };

  Kind kind = Kind::instant;
  std::vector<Parameter> parameters;
  const Datum* rest = nullptr;  // For a form, stands for the arguments that are left.
  Forms body;

  static Function parse(Kind kind, const Datum& parameters, Forms body, Diagnostics& diagnostics);
};

using SymbolSet = std::unordered_set<std::string>;

/// The variables that some `set!` in the forms names. The others need no slots of their own.
SymbolSet find_assigned(Forms forms);

struct Definition {
  Datum form;
  Function function;
  SymbolSet assigned;
  std::string module;

  const Datum& name() const { return form.items[1]; }
};

/// By name, in lower case.
using Definitions = std::map<std::string, std::shared_ptr<const Definition>, std::less<>>;

/// Moves the definitions among `forms` into `definitions`, and returns the other forms.
std::vector<Datum> take_definitions(std::vector<Datum> forms, Definitions& definitions,
                                    Diagnostics& diagnostics, const std::string& module = {});

/// The words that are written in the language itself, in prelude.motion.
const Definitions& prelude();
bool is_in_prelude(const Datum& datum);

}  // namespace sparkjit::motion
