#include "sparkjit/bridge.hpp"

#include <algorithm>

#include "attempt.hpp"
#include "diagnostics.hpp"
#include "symbols.hpp"

namespace sparkjit {

void Bridge::define(Signature signature, std::function<Value(const HostCall&)> word) {
  define_batched(std::move(signature), [word = std::move(word)](HostBatch& batch) {
    for (std::size_t call = 0; call < batch.size(); ++call) {
      // One call's exception must not stop the programs beside it.
      if (const auto reason = attempt([&] { batch.set_result(call, word({batch, call})); }))
        batch.fail(call, *reason);
    }
  });
}

void Bridge::define_batched(Signature signature, std::function<void(HostBatch&)> word) {
  add({.signature = std::move(signature), .call = std::move(word)}, WordKind::instant);
}

void Bridge::define_hold(Signature signature, std::function<Activity(const HostCall&)> start) {
  add({.signature = std::move(signature), .start = std::move(start)}, WordKind::hold);
}

void Bridge::define_lasting(Signature signature, std::function<Activity(const HostCall&)> start) {
  add({.signature = std::move(signature), .start = std::move(start)}, WordKind::lasting);
}

void Bridge::add(Word word, WordKind kind) {
  Signature& signature = word.signature;
  if (signature.name.empty() || signature.min > signature.arguments.size() ||
      signature.returns == ValueType::function ||
      std::ranges::count(signature.arguments, ValueType::nothing) > 0 ||
      signature.rest == ValueType::nothing) {
    throw Error("the signature of " + quote(signature.name) +
                " needs a name, a type for each argument, a 'min' no greater than their count, and a result "
                "that is not a function");
  }
  signature.kind = kind;
  std::erase_if(words_, [&](const Word& other) {
    return fold_case(other.signature.name) == fold_case(signature.name);
  });
  words_.push_back(std::move(word));
}

}  // namespace sparkjit
