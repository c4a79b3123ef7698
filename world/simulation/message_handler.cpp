#include "message_handler.hpp"

#include <fmt/format.h>

#include "diagnostics.hpp"
#include "outer_scene.hpp"

namespace sparkjit {
namespace {

using motion::Channel;

Any any_at(const Word* fields) {
  Any any{};
  std::copy_n(fields, any.size(), any.begin());
  for (std::size_t part = any_part::x; part < any.size(); ++part) any[part] = canonical(any[part]);
  return any;
}

float number_at(const Word* field) { return float_of(canonical(*field)); }
std::array<float, 2> point_at(const Word* fields) { return {number_at(fields), number_at(fields + 1)}; }

}  // namespace

void MessageHandler::deliver_all() {
  ++wave_;
  for (const Message& message : queue_.in_order(state_.environment.messages)) carry_out(message);
  state_.environment.messages.clear();
  keep_lesser_writes();
  if (!pushes_.empty()) apply_pushes();
}

BlackboardWrites::Write MessageHandler::write_at(const Word* fields) const {
  return {{fields[blackboard_field::name], any_at(fields + blackboard_field::value)},
          fields[blackboard_field::writer],
          wave_,
          fields[blackboard_field::order]};
}

void MessageHandler::keep_lesser_writes() {
  for (std::span<const Word> words = state_.environment.lesser_writes; !words.empty();) {
    const std::span<const Word> rows = words.subspan(2 + blackboard_field::count, std::size_t{2} * words[1]);
    state_.instances[words[0]].writes.add_lesser(write_at(&words[2]), rows);
    words = {rows.end(), words.end()};
  }
  state_.environment.lesser_writes.clear();
}

SourceLocation MessageHandler::place_of(const Message& message) const {
  const std::vector<SourceLocation>& places = state_.catalog.programs[message.program].places;
  return message.site_index < places.size() ? places[message.site_index] : SourceLocation{};
}

Values MessageHandler::values_of(const Message& message, std::size_t first_field,
                                 std::size_t first_text) const {
  Values values;
  const Word* field = message.fields + first_field;
  for (const std::string& key : std::span(message.site->texts).subspan(first_text))
    values[key] = to_value(any_at(std::exchange(field, field + any_part::count)), state_.catalog.symbols);
  return values;
}

void MessageHandler::carry_out(const Message& message) {
  Symbols& symbols = state_.catalog.symbols;
  Instance& instance = state_.instances[message.slot];
  const Word* const fields = message.fields;
  switch (message.site->channel) {
    case Channel::event:
      return state_.emit(instance, {fields[event_field::name], any_at(fields + event_field::payload)},
                         point_at(fields + event_field::xpos), place_of(message), state_.running_script);
    case Channel::sound: {
      const NameId sound = state_.catalog.programs[message.program].operands[message.site_index];
      return state_.emit(instance, {symbols.intern("sound"), {static_cast<Word>(Tag::name), sound}},
                         point_at(fields));
    }
    case Channel::blackboard: return instance.writes.add(write_at(fields));
    case Channel::addition:
      return instance.writes.sum_for(fields[addition_field::name])
          .add(float_of(fields[addition_field::amount]));
    case Channel::fault: return report_fault(message);
    case Channel::result: state_.running_script->result = to_value(any_at(fields), symbols); return;
    case Channel::push: {
      auto& sums = pushes_[{message.slot, fields[push_field::target]}];
      for (std::size_t n = push_field::xvel; n < push_field::count; ++n) sums[n].add(float_of(fields[n]));
      return;
    }
    case Channel::command:
      return state_.world.commands.push_back(
          {place_of(message), message.site->texts[0], values_of(message, 0, 1), instance.id});
    case Channel::play: return request_play(message);
    case Channel::flow_source:
    case Channel::flow:
    case Channel::flow_path: change_flow(message); return state_.flows.show(instance);
    case Channel::collision:
    case Channel::host_word:
    case Channel::host_poll: throw std::logic_error("a call was sent as a message");
  }
}

void MessageHandler::report_fault(const Message& message) {
  Symbols& symbols = state_.catalog.symbols;
  const std::string text = message.site->texts[0] + symbols.spelling(message.fields[fault_field::detail]);
  state_.world.faults.add(place_of(message), text);
  Instance& instance = state_.instances[message.slot];
  instance.has_failed = true;
  if (state_.running_script != nullptr) state_.running_script->error = place_of(message).diagnose(text);
  state_.emit(instance, {symbols.intern("motion:error"), to_any(text, symbols)},
              point_at(message.fields + fault_field::xpos), place_of(message), state_.running_script);
}

void MessageHandler::change_flow(const Message& message) {
  Flows& flows = state_.instances[message.slot].flows;
  FaultLog& faults = state_.world.faults;
  const NameId name = message.fields[0];
  if (message.site->channel == Channel::flow_source) {
    if (!flows.switch_on_or_add(name))
      faults.add(place_of(message), fmt::format("this is past the limit of {} flows", limits::flows));
    return;
  }
  std::vector<std::array<float, 2>> path;
  for (std::size_t n = 2; n < message.site->fields.size(); n += 2)
    path.push_back(point_at(message.fields + n));
  const float value = number_at(message.fields + 1);
  if (path.empty() ? flows.set(name, message.site->detail, value)
                   : flows.move_along(name, std::move(path), value))
    return;

  const Symbols& symbols = state_.catalog.symbols;
  std::vector<std::string_view> known;
  for (const Flow& flow : flows.all()) known.emplace_back(symbols.spelling(flow.name()));
  faults.add(place_of(message),
             "unknown flow " + quote(symbols.spelling(name)) + suggestion(symbols.spelling(name), known));
}

void MessageHandler::request_play(const Message& message) {
  namespace field = play_field;
  const Word* const fields = message.fields;
  const Word* const tint = fields + field::tint;
  PlayRequest request{
      state_.child_places[message.site->detail],
      message.slot,
      state_.instances[message.slot].id,
      {point_at(fields + field::x), number_at(fields + field::angle), number_at(fields + field::scale)},
      {number_at(tint), number_at(tint + 1), number_at(tint + 2), number_at(tint + 3)}};
  if (fields[field::has_seed] != 0) request.seed = static_cast<std::int32_t>(fields[field::seed]);
  if (const auto kind = static_cast<AttachedTo>(fields[field::attachment]); kind != AttachedTo::nothing) {
    const SpriteId sprite = state_.ids.id_of(fields[field::carrier_name], message.slot);
    if (kind == AttachedTo::name && state_.ids.living(sprite) == 0) return;
    request.attachment = {sprite, fields[field::carrier]};
  }
  request.parameters = values_of(message, field::first_parameter, 0);
  request.source = place_of(message);
  state_.world.plays.push_back(std::move(request));
}

void MessageHandler::apply_pushes() {
  for (const auto& [key, sums] : pushes_) {
    const auto [owner, slot, name, frame] = resolve_outer(state_, key.first, key.second);
    const Handle handle = owner->ids.living(name, slot);
    // What happened before an instance began does not reach the scene around it.
    if (handle == 0 || (state_.is_prewarming && !owner->is_prewarming)) continue;
    const auto [xvel, yvel] = frame.turn(sums[push_field::xvel].value(), sums[push_field::yvel].value());
    const Schema& schema = owner->catalog.schema;
    for (const auto& [id, change] : {std::pair<std::optional<PropertyId>, double>(property::xvel, xvel),
                                     {property::yvel, yvel},
                                     {schema.find("spin"), sums[push_field::spin].value()},
                                     {schema.find("%power-so-far"), sums[push_field::power].value()}}) {
      if (id) owner->write(handle, *id, owner->read(handle, *id) + change);
    }
  }
  pushes_.clear();
}

}  // namespace sparkjit
