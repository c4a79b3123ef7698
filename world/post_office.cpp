#include "post_office.hpp"

#include <fmt/format.h>

#include "engine.hpp"

namespace sparkjit {
namespace {

using motion::Channel;
using motion::Kind;

/// An assembly program's only letter. Its site is the operand that names the sound.
const motion::Site sound_site{Channel::sound, {Kind::number, Kind::number}};

Any any_at(const Word* fields) {
  Any any{};
  std::copy_n(fields, any.size(), any.begin());
  for (std::size_t part = any_part::x; part < any.size(); ++part) any[part] = canonical(any[part]);
  return any;
}

float number_at(const Word* field) { return float_of(canonical(*field)); }

}  // namespace

PostOffice::PostOffice(Engine& engine)
    : engine_(engine), order_(engine.scene, engine.scene.programs.size()) {}

void PostOffice::ExactSum::add(float term) {
  is_nan = is_nan || !(std::abs(term) < 0x1p54F);
  if (!is_nan) total += static_cast<decltype(total)>(term * 0x1p40F);
}

double PostOffice::ExactSum::value() const { return is_nan ? NAN : static_cast<double>(total) * 0x1p-40; }

void PostOffice::sort_letters() {
  const SceneData& scene = engine_.scene;
  const std::vector<Word>& words = engine_.letters;
  letters_.clear();
  for (std::size_t at = 0; at < words.size();) {
    const std::uint32_t index = words[at + 1];
    const motion::Code* const code =
        index >= motion::movement_site ? &scene.movement : scene.programs.tree_of(words[at]);
    const Letter letter{words[at], index,
                        code != nullptr ? &code->sites[index & ~motion::movement_site] : &sound_site,
                        words.data() + at + 2};
    at += 2 + letter.site->fields.size();
    // These come to the same in any order.
    const Channel channel = letter.site->channel;
    channel == Channel::blackboard || channel == Channel::push ? carry_out(letter)
                                                               : letters_.push_back(letter);
  }
  order_.sort(letters_);
  // A flow must exist before anything else in the wave can change it.
  for (const bool is_source : {true, false}) {
    for (const Letter& letter : letters_) {
      if ((letter.site->channel == Channel::flow_source) == is_source) carry_out(letter);
    }
  }
  engine_.letters.clear();
  engine_.blackboard_writes.end_wave();
  apply_pushes();
}

Place PostOffice::place_of(const Letter& letter) const {
  const std::vector<Place>& places = engine_.scene.programs[letter.program].places;
  return letter.site_index < places.size() ? places[letter.site_index] : Place{};
}

void PostOffice::carry_out(const Letter& letter) {
  Symbols& symbols = engine_.scene.symbols;
  const Word* const fields = letter.fields;
  switch (letter.site->channel) {
    case Channel::event:
      return emit({{fields[event_field::name], any_at(fields + event_field::payload)},
                   number_at(fields + event_field::xpos),
                   number_at(fields + event_field::ypos),
                   engine_.scripts.running_id()},
                  place_of(letter));
    case Channel::sound: {
      const NameId sound = engine_.scene.programs[letter.program].operands[letter.site_index];
      return emit({{symbols.intern("sound"), {static_cast<Word>(Tag::name), sound}},
                   number_at(fields),
                   number_at(fields + 1)});
    }
    case Channel::blackboard:
      return engine_.blackboard_writes.add(
          {fields[blackboard_field::name], any_at(fields + blackboard_field::value)},
          fields[blackboard_field::writer], fields[blackboard_field::order]);
    case Channel::fault: return report_fault(letter);
    case Channel::result: return engine_.scripts.note_result(to_value(any_at(fields), symbols));
    case Channel::push: {
      auto& sums = pushes_[fields[push_field::target]];
      for (std::size_t n = push_field::xvel; n < push_field::count; ++n) sums[n].add(float_of(fields[n]));
      return;
    }
    case Channel::command: {
      const std::vector<std::string>& texts = letter.site->texts;
      SentCommand& command = commands.emplace_back(SentCommand{place_of(letter), texts[0]});
      for (std::size_t n = 1; n < texts.size(); ++n)
        command.arguments[texts[n]] = to_value(any_at(fields + (n - 1) * any_part::count), symbols);
      return;
    }
    default: return change_flow(letter);
  }
}

void PostOffice::report_fault(const Letter& letter) {
  Symbols& symbols = engine_.scene.symbols;
  const std::string message = letter.site->texts[0] + symbols.spelling(letter.fields[fault_field::detail]);
  engine_.faults.add(place_of(letter), message);
  engine_.scripts.note_fault(place_of(letter), message);
  emit({{symbols.intern("motion:error"), to_any(message, symbols)},
        number_at(letter.fields + fault_field::xpos),
        number_at(letter.fields + fault_field::ypos),
        engine_.scripts.running_id()},
       place_of(letter));
}

void PostOffice::change_flow(const Letter& letter) {
  Flows& flows = engine_.flows;
  const NameId name = letter.fields[0];
  if (letter.site->channel == Channel::flow_source) {
    if (!flows.switch_on_or_add(name))
      engine_.faults.add(place_of(letter), fmt::format("this is past the limit of {} flows", limits::flows));
    return;
  }
  std::vector<std::array<float, 2>> path;
  for (std::size_t n = 2; n < letter.site->fields.size(); n += 2)
    path.push_back({number_at(letter.fields + n), number_at(letter.fields + n + 1)});
  const float value = number_at(letter.fields + 1);
  if (path.empty() ? flows.set(name, letter.site->detail, value)
                   : flows.move_along(name, std::move(path), value))
    return;
  std::vector<std::string_view> known;
  for (const Flow& flow : flows.all()) known.emplace_back(engine_.scene.symbols.spelling(flow.name()));
  const std::string& spelling = engine_.scene.symbols.spelling(name);
  engine_.faults.add(place_of(letter), "unknown flow " + quote(spelling) + suggestion(spelling, known));
}

void PostOffice::apply_pushes() {
  if (pushes_.empty()) return;
  const Symbols& symbols = engine_.scene.symbols;
  const std::array<std::optional<PropertyId>, push_field::count> changed{
      std::nullopt, property::xvel, property::yvel, symbols.find_property("spin"),
      symbols.find_property("%power-so-far")};
  for (const auto& [target, sums] : pushes_) {
    const Handle handle = engine_.sprites.living(target);
    for (std::size_t n = 0; handle != 0 && n < changed.size(); ++n) {
      if (changed[n])
        engine_.sprites.write(handle, *changed[n],
                              engine_.sprites.read(handle, *changed[n]) + sums[n].value());
    }
  }
  pushes_.clear();
}

void PostOffice::emit(const SentEvent& event, const Place& place) {
  events.add(event);
  if (event.script != 0) engine_.scripts.hear(event);
  if (engine_.program_events.post(event, false)) return;
  engine_.faults.add(place, engine_.too_many_events(event.name) + ", and miss the rest");
}

Event PostOffice::to_event(const SentEvent& event) const {
  const Symbols& symbols = engine_.scene.symbols;
  return {symbols.spelling(event.name), to_value(event.value, symbols), event.xpos, event.ypos};
}

}  // namespace sparkjit
