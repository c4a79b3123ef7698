#pragma once

#include <deque>
#include <set>

#include "schema.hpp"
#include "sparkjit/signature.hpp"
#include "term.hpp"

namespace sparkjit::motion {

/// What each symbol of a program is bound to: a variable, or a definition of the source, a module or the
/// prelude.
class Scopes {
 public:
  /// `own` may be null.
  Scopes(const Definitions* own, const Definitions& shared, std::span<const Signature> host_words,
         const Schema& schema, TreeBuilder& tree)
      : own_(own), shared_(shared), host_words_(host_words), schema_(schema), tree_(tree) {}

  Scope top_scope(const SymbolSet* assigned = nullptr) const { return {.own = own_, .assigned = assigned}; }
  Scope open_frame(const Scope& outer);
  /// `scope` is of a frame that was opened for this, and is moved past the new binding.
  void bind(Scope& scope, std::string_view word, Term term);
  void bind_forms(Scope& scope, std::string_view word, Forms forms, const Scope& forms_scope);

  const Binding* find_binding(std::string_view word, const Scope& scope) const;
  std::optional<Closure> find_definition(const Datum& symbol, const Scope& scope);
  /// Whether `form` is a use of that built-in, and not of something that shadows it.
  bool is_built_in(const Datum& form, std::string_view word, const Scope& scope) const;

  /// The definitions that were found.
  const std::set<const Definition*>& expanded() const { return expanded_; }
  // For suggestions.
  std::vector<std::string_view> known_words(const Scope& scope) const;
  std::vector<std::string_view> known_variables() const;

 private:
  const Definitions* own_;
  const Definitions& shared_;
  std::span<const Signature> host_words_;
  const Schema& schema_;
  TreeBuilder& tree_;
  std::deque<Frame> frames_;
  std::set<const Definition*> expanded_;
};

}  // namespace sparkjit::motion
