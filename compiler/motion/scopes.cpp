#include "scopes.hpp"

#include <algorithm>

#include "built_ins.hpp"

namespace sparkjit::motion {

std::optional<Closure> Scopes::find_definition(const Datum& symbol, const Scope& scope) {
  const Definitions* const shared = is_in_prelude(symbol) ? nullptr : &shared_;
  for (const Definitions* definitions : {scope.own, shared, may_name(symbol) ? &prelude() : nullptr}) {
    if (definitions == nullptr) continue;
    const auto found = definitions->find(symbol.word);
    if (found == definitions->end()) continue;
    const Definition& definition = *found->second;
    expanded_.insert(&definition);
    return Closure{&definition.form,
                   definition.function,
                   {.own = definitions == scope.own ? scope.own : nullptr, .assigned = &definition.assigned},
                   definition.name().text};
  }
  return std::nullopt;
}

bool Scopes::is_built_in(const Datum& form, std::string_view word, const Scope& scope) const {
  return form.head() == word && find_binding(word, scope) == nullptr &&
         (scope.own == nullptr || !scope.own->contains(word)) &&
         (is_in_prelude(form) || !shared_.contains(word));
}

Scope Scopes::open_frame(const Scope& outer) {
  Scope scope = outer;
  scope.frame = &frames_.emplace_back(Frame{outer, outer.frame == nullptr || outer.frame->is_users});
  scope.visible = 0;
  return scope;
}

void Scopes::bind(Scope& scope, std::string_view word, Term term) {
  Frame& frame = *scope.frame;
  const bool is_variable = scope.assigned->contains(std::string(word));
  frame.bindings[word].push_back(
      {frame.size, is_variable ? term.copied(tree_) : std::move(term), is_variable});
  scope.visible = ++frame.size;
}

void Scopes::bind_forms(Scope& scope, std::string_view word, Forms forms, const Scope& forms_scope) {
  Frame& frame = *scope.frame;
  frame.bindings[word].push_back({.order = frame.size, .forms = forms, .forms_scope = forms_scope});
  scope.visible = ++frame.size;
}

const Binding* Scopes::find_binding(std::string_view word, const Scope& scope) const {
  for (const Scope* inner = &scope; inner->frame != nullptr; inner = &inner->frame->outer) {
    const auto found = inner->frame->bindings.find(word);
    if (found == inner->frame->bindings.end()) continue;
    const auto hidden = std::ranges::lower_bound(found->second, inner->visible, {}, &Binding::order);
    if (hidden != found->second.begin()) return &hidden[-1];
  }
  return nullptr;
}

std::vector<std::string_view> Scopes::known_words(const Scope& scope) const {
  std::vector<std::string_view> words;
  for (const Definitions* definitions : {scope.own, &shared_, &prelude()}) {
    if (definitions == nullptr) continue;
    for (const auto& [word, definition] : *definitions) words.emplace_back(word);
  }
  for (const Signature& host_word : host_words_) words.emplace_back(host_word.name);
  for (const auto& [word, built_in] : built_ins()) words.push_back(word);
  std::erase_if(words, [](std::string_view word) { return word.starts_with('%'); });
  std::ranges::sort(words);
  return words;
}

std::vector<std::string_view> Scopes::known_variables() const {
  std::vector<std::string_view> known = schema_.names();
  for (const Frame& frame : frames_) {
    for (const auto& [word, bindings] : frame.bindings) {
      if (frame.is_users) known.push_back(word);
    }
  }
  return known;
}

}  // namespace sparkjit::motion
