#include "host_words.hpp"

#include <fmt/format.h>

#include "attempt.hpp"
#include "interpreter.hpp"

namespace sparkjit {

/// The asking lanes of a vector, packed together.
class HostWords::Batch final : public HostBatch {
 public:
  Batch(SimulationState& state, const motion::Code& code, const motion::Site& site, std::uint32_t bits,
        CallRow* rows)
      : state_(state), code_(code), site_(site), rows_(rows), answers_(rows + site.fields.size()) {
    for (; bits != 0; bits &= bits - 1) lanes_[size_++] = std::countr_zero(bits);
    for (CallRow& row : std::span(rows, site.fields.size())) {
      for (std::size_t call = 0; call < size_; ++call) row[call] = row[lanes_[call]];
    }
    std::fill_n(answers_, host_answer::count, CallRow{});
  }

  std::size_t size() const override { return size_; }
  std::size_t argument_count() const override { return site_.routines.size(); }
  std::array<float, 2> position(std::size_t call) const override {
    const std::array own{number(host_field::xpos, call), number(host_field::ypos, call)};
    if (!state_.has_instances()) return own;
    const auto [x, y] = state_.instances[slot(call)].frame.apply(own[0], own[1]);
    return {static_cast<float>(x), static_cast<float>(y)};
  }
  float weight(std::size_t call) const override { return number(host_field::weight, call); }

  std::span<const float> numbers(std::size_t argument) const override {
    numbers_.resize(argument_count());
    for (std::size_t call = 0; call < size_; ++call)
      numbers_.at(argument)[call] = number(first_row(argument, false) + any_part::x, call);
    return {numbers_[argument].data(), size_};
  }

  Value value(std::size_t call, std::size_t argument) const override {
    Any any{};
    for (std::size_t part = 0; part < any.size(); ++part)
      any[part] = rows_[first_row(argument, false) + part].at(call);
    return to_value(any, state_.catalog.symbols);
  }

  Value apply(std::size_t call, std::size_t argument, std::span<const Value> values) const override {
    const std::size_t first = first_row(argument, true);
    const motion::Routine& routine = code_.routines[*site_.routines[argument]];
    if (values.size() * any_part::count != routine.parameters) {
      throw Error(fmt::format("its function takes {} argument(s), not {}",
                              routine.parameters / any_part::count, values.size()));
    }
    std::vector<Word> inputs;
    for (const Value& value : values)
      std::ranges::copy(to_any(value, state_.catalog.symbols), std::back_inserter(inputs));
    while (inputs.size() < routine.inputs.size())
      inputs.push_back(rows_[first + inputs.size() - routine.parameters].at(call));
    const Word key = motion::spawned_key(rows_[host_field::seed].at(call), applications_[call]++);
    const FloatMode mode;
    Any result{};
    std::ranges::copy(apply_routine(state_.catalog, state_.environment, code_, *site_.routines[argument],
                                    inputs, key, slot(call)),
                      result.begin());
    return to_value(result, state_.catalog.symbols);
  }

  void set_result(std::size_t call, const Value& result) override {
    const Any any = to_any(result, state_.catalog.symbols);
    for (std::size_t part = 0; part < any.size(); ++part) answer(host_answer::value + part, call) = any[part];
  }

  void fail(std::size_t call, const std::string& reason) override {
    answer(host_answer::failed, call) = 1;
    set_result(call, reason);
  }

  Word slot(std::size_t call) const { return rows_[host_field::instance].at(call); }
  Word token(std::size_t call) const { return rows_[host_field::token][call]; }
  Word& answer(std::size_t row, std::size_t call) { return answers_[row][lanes_.at(call)]; }

 private:
  float number(std::size_t row, std::size_t call) const { return float_of(canonical(rows_[row].at(call))); }

  std::size_t first_row(std::size_t argument, bool is_function) const {
    if (argument >= argument_count() || site_.routines[argument].has_value() != is_function) {
      throw Error(fmt::format("argument {} is not {}", argument, is_function ? "a function" : "a value"));
    }
    std::size_t row = host_field::first_argument;
    for (const std::optional<std::uint32_t>& routine : std::span(site_.routines).first(argument)) {
      row += routine ? code_.routines[*routine].inputs.size() - code_.routines[*routine].parameters
                     : std::size_t{any_part::count};
    }
    return row;
  }

  SimulationState& state_;
  const motion::Code& code_;
  const motion::Site& site_;
  CallRow *rows_, *answers_;
  std::size_t size_ = 0;
  std::array<std::uint8_t, widest_vector> lanes_{};
  mutable CallRow applications_{};
  mutable std::vector<std::array<float, widest_vector>> numbers_;
};

void HostWords::stop_all() {
  for (auto& [token, pending] : std::exchange(calls_, {})) stop(pending);
}

void HostWords::answer(const motion::Code& code, const motion::Site& site, std::uint32_t bits,
                       CallRow* rows) {
  const FloatMode hosts = FloatMode::of_host();
  Batch batch(state_, code, site, bits, rows);
  const Bridge::Word& word = state_.effect.bridge.words()[site.detail];
  if (word.call) {
    const std::optional<std::string> reason = attempt([&] { word.call(batch); });
    for (std::size_t call = 0; reason && call < batch.size(); ++call) batch.fail(call, *reason);
    return;
  }
  for (std::size_t call = 0; call < batch.size(); ++call) {
    const auto ask = [&] {
      site.channel == motion::Channel::host_poll ? poll(batch, call)
                                                 : start_or_step(batch, call, site.detail);
    };
    if (const std::optional<std::string> reason = attempt(ask)) batch.fail(call, *reason);
  }
}

void HostWords::start_or_step(Batch& batch, std::size_t call, std::uint32_t word) {
  const Bridge::Word& definition = state_.effect.bridge.words()[word];
  auto pending = calls_.find(batch.token(call));
  // A hold that was paused or restored has no pending call any more, and starts again.
  if (pending == calls_.end()) {
    ++last_token_;
    while (last_token_ == 0 || calls_.contains(last_token_)) ++last_token_;
    pending = calls_
                  .emplace(last_token_, PendingCall{definition.start({batch, call}), word, batch.slot(call),
                                                    state_.instances[batch.slot(call)].id})
                  .first;
  }
  batch.answer(host_answer::token, call) = pending->first;
  touch(pending->first, pending->second);
  const Activity& activity = pending->second.activity;
  if (definition.signature.kind == WordKind::hold && activity.step) activity.step({batch, call});
}

void HostWords::poll(Batch& batch, std::size_t call) {
  // A program that was restored in the middle of a call goes on after it.
  const auto pending = calls_.find(batch.token(call));
  if (pending == calls_.end()) return;
  const std::optional<Value> result =
      pending->second.activity.poll ? pending->second.activity.poll() : Value();
  if (result) {
    batch.set_result(call, *result);
    calls_.erase(pending);
  } else {
    batch.answer(host_answer::busy, call) = 1;
    touch(pending->first, pending->second);
  }
}

void HostWords::touch(Word token, PendingCall& pending) {
  pending.was_called = true;
  pending.pass = state_.running_call;
  const std::optional<Pass>& pass = hosts_pass_;
  if (std::exchange(pending.hosts_pass, pass) != pass && pass) tokens_by_pass_[*pass].insert(token);
  pending.hosts_passes_since = 0;
  pending.script = state_.running_script != nullptr ? state_.running_script->id : 0;
}

void HostWords::end_step() {
  for (auto entry = calls_.begin(); entry != calls_.end();) {
    PendingCall& pending = entry->second;
    const bool waits_paused = state_.catalog.facts->host_words[pending.word].kind == WordKind::lasting &&
                              scripts_.is_paused(pending.script);
    // A rewind may have taken the instance back, and its slot too.
    const Instance* const instance =
        pending.slot < state_.instances.slots.size() ? &state_.instances[pending.slot] : nullptr;
    const bool has_not_run =
        instance != nullptr && instance->is_live && instance->id == pending.instance &&
        (!instance->is_due || (pending.pass != nullptr && !pending.pass->is_due(instance->steps)));
    if (std::exchange(pending.was_called, false) || waits_paused || has_not_run) {
      ++entry;
    } else {
      stop(pending);
      entry = calls_.erase(entry);
    }
  }
}

void HostWords::end_pass() {
  const Pass pass = *std::exchange(hosts_pass_, std::nullopt);
  if (const auto own = tokens_by_pass_.find(pass); own != tokens_by_pass_.end()) age(own, true);
  // A sprite that has died is never run again, so each pass also looks at two others.
  for (int n = 0; n < 2 && !tokens_by_pass_.empty(); ++n) {
    auto next = tokens_by_pass_.upper_bound(last_inspected_);
    if (next == tokens_by_pass_.end()) next = tokens_by_pass_.begin();
    last_inspected_ = next->first;
    age(next, false);
  }
}

void HostWords::age(std::map<Pass, std::set<Word>>::iterator entry, bool has_run) {
  const Pass& pass = entry->first;
  const bool has_died = pass.first != SpriteId{} && state_.ids.living(pass.first) == 0;
  if (!has_run && !has_died) return;
  std::erase_if(entry->second, [&](Word token) {
    const auto pending = calls_.find(token);
    if (pending == calls_.end() || pending->second.hosts_pass != pass) return true;
    if (!has_died && pending->second.hosts_passes_since++ < 2) return false;
    stop(pending->second);
    calls_.erase(pending);
    return true;
  });
  if (entry->second.empty()) tokens_by_pass_.erase(entry);
}

void HostWords::stop(PendingCall& pending) {
  const FloatMode hosts = FloatMode::of_host();
  const std::optional<std::string> reason =
      pending.activity.stop ? attempt(pending.activity.stop) : std::nullopt;
  if (reason)
    state_.world.faults.add(
        {}, fmt::format("stopping {} failed: {}", quote(state_.catalog.facts->host_words[pending.word].name),
                        *reason));
}

}  // namespace sparkjit
