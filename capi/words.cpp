#include "boundary.hpp"

// The host's words and commands, from C functions.
namespace sparkjit::capi {
namespace {

/// The host sees the first part, and `sj_call_apply` the rest.
struct Call : sj_call {
  const HostCall* source = nullptr;
  Value applied;
  std::string failure;
};

/// A word with its own copy of the signature.
struct CWord {
  sj_word callbacks;
  Signature signature;

  Value call(const HostCall& source, void*& state) const {
    std::vector<Value> values(source.size());
    std::vector<sj_value> arguments(source.size(), {SJ_FUNCTION});
    for (std::size_t n = 0; n < values.size(); ++n) {
      const ValueType type = n < signature.arguments.size() ? signature.arguments[n] : *signature.rest;
      if (type != ValueType::function) arguments[n] = to_c(values[n] = source[n]);
    }
    const auto [xpos, ypos] = source.position();
    Call call{{arguments.data(), arguments.size(), xpos, ypos, source.weight(), {}, nullptr, state}, &source};
    callbacks.call(callbacks.user, &call);
    state = call.state;
    if (call.error != nullptr) throw Error(call.error);
    return to_value(call.result);
  }

  void call_batch(HostBatch& batch) const {
    std::vector<const float*> arguments(batch.argument_count());
    for (std::size_t n = 0; n < arguments.size(); ++n) arguments[n] = batch.numbers(n).data();
    std::vector<float> results(batch.size());
    callbacks.call_batch(callbacks.user, results.size(), arguments.data(), arguments.size(), results.data());
    if (signature.returns == ValueType::nothing) return;
    for (std::size_t n = 0; n < results.size(); ++n) batch.set_result(n, results[n]);
  }
};

Activity start(const std::shared_ptr<const CWord>& word, const HostCall& first) {
  const auto state = std::make_shared<void*>();
  const sj_word& host = word->callbacks;
  Activity activity;
  if (host.stop != nullptr) activity.stop = [host, state] { host.stop(host.user, *state); };
  if (host.kind == SJ_HOLD) {
    activity.step = [word, state](const HostCall& call) { word->call(call, *state); };
    return activity;
  }
  word->call(first, *state);
  activity.poll = [host, state]() -> std::optional<Value> {
    sj_value result{};
    if (host.poll(host.user, *state, &result) == 0) return std::nullopt;
    return to_value(result);
  };
  return activity;
}

Signature to_signature(const sj_word& word) {
  const auto type = [](sj_type given) { return constant(given, ValueType::function, "a type"); };
  Signature signature{.name = text_of(word.name, "the name of a word"),
                      .returns = type(word.returns),
                      .min = word.argument_count - word.optional_count,
                      .owner_only = word.owner_only != 0};
  for (const sj_type argument : items_of(word.arguments, word.argument_count, "the arguments of a word"))
    signature.arguments.push_back(type(argument));
  if (word.rest != SJ_NOTHING) signature.rest = type(word.rest);
  return signature;
}

bool is_of_numbers(const Signature& signature) {
  const auto is_number = [](ValueType type) { return type == ValueType::number; };
  return std::ranges::all_of(signature.arguments, is_number) &&
         is_number(signature.rest.value_or(ValueType::number)) &&
         (is_number(signature.returns) || signature.returns == ValueType::nothing);
}

void define(Bridge& bridge, const sj_word& given) {
  const auto word = std::make_shared<const CWord>(CWord{given, to_signature(given)});
  const WordKind kind = constant(given.kind, WordKind::lasting, "the kind of a word");
  const auto refuse = [&](const char* reason) {
    throw Failure(SJ_BAD_ARGUMENT, "the word '" + word->signature.name + "' " + reason);
  };
  if (given.call_batch != nullptr) {
    if (kind != WordKind::instant || !is_of_numbers(word->signature))
      refuse("has call_batch, so it must be instant, and take and give only numbers");
    return bridge.define_batched(word->signature, [word](HostBatch& batch) { word->call_batch(batch); });
  }
  if (given.call == nullptr) refuse("needs call or call_batch");
  if (kind == WordKind::lasting && given.poll == nullptr) refuse("is lasting, so it needs poll");
  const auto begin = [word](const HostCall& call) { return start(word, call); };
  if (kind == WordKind::hold) return bridge.define_hold(word->signature, begin);
  if (kind == WordKind::lasting) return bridge.define_lasting(word->signature, begin);
  bridge.define(word->signature, [word](const HostCall& call) {
    void* no_state = nullptr;
    return word->call(call, no_state);
  });
}

void define(Bridge& bridge, const sj_command& command) {
  std::string name = text_of(command.name, "the name of a command");
  for (char& letter : name) letter = letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
  if (command.run == nullptr) refuse_null("the function of a command");
  bridge.commands[name] = [command](const std::string& json) {
    const char* error = nullptr;
    const char* const result = command.run(command.user, json.c_str(), &error);
    if (error != nullptr) throw Error(error);
    return std::string(result != nullptr ? result : "null");
  };
}

}  // namespace

Bridge to_bridge(const sj_scene_options& options) {
  Bridge bridge;
  for (const sj_word& word : items_of(options.words, options.word_count, "words")) define(bridge, word);
  for (const sj_command& command : items_of(options.commands, options.command_count, "commands"))
    define(bridge, command);
  if (options.allowed_commands != nullptr) bridge.allowed_commands.clear();
  for (const char* name :
       items_of(options.allowed_commands, options.allowed_command_count, "allowed_commands"))
    bridge.allowed_commands.emplace_back(text_of(name, "an allowed command"));
  return bridge;
}

}  // namespace sparkjit::capi

sj_status sj_call_apply(sj_call* call, size_t argument, const sj_value* values, size_t count,
                        sj_value* result) {
  using namespace sparkjit::capi;
  if (call == nullptr) return SJ_BAD_ARGUMENT;
  Call& ours = static_cast<Call&>(*call);
  try {
    std::vector<sparkjit::Value> inputs;
    std::ranges::transform(items_of(values, count, "values"), std::back_inserter(inputs), to_value);
    required(result, "result") = to_c(ours.applied = ours.source->apply(argument, inputs));
    return SJ_OK;
  } catch (...) {
    const sj_status status = caught(ours.failure);
    call->error = ours.failure.c_str();
    return status;
  }
}
