#include "colors.hpp"

#include <algorithm>
#include "expander.hpp"

// Playing effects, and what a program needs of the instance that it runs in.
namespace sparkjit::motion {
namespace {

class Play {
 public:
  explicit Play(const Use& use) : use_(use), expander_(use.expander), types_(use.expander.types) {}

  void expand() {
    const PlayableEffect* const effect = find_effect();
    if (effect == nullptr) return;
    std::vector<std::string> words{":at", ":angle", ":scale", ":tint", ":seed", ":attach"};
    for (const std::string& parameter : effect->parameters) words.push_back(":" + parameter);
    given_ = expander_.read_keywords(use_.arguments.subspan(1), {words.begin(), words.end()}, "play");

    for (std::size_t n = 0; n < first_parameter; ++n) {
      if (given_[n] != nullptr && std::ranges::count(effect->parameters, words[n].substr(1)) > 0)
        expander_.errors.fault(
            given_[n],
            quote(words[n]) +
                " is a keyword of 'play' and a parameter of this effect; give the parameter another name");
    }

    std::vector<Operand> fields(play_field::first_parameter);
    put_attachment(fields);
    put_place(fields);
    fields[play_field::angle] = number_or(angle, 0);
    fields[play_field::scale] = number_or(scale, 1);
    std::ranges::copy(tint_parts(), fields.begin() + play_field::tint);
    fields[play_field::has_seed] = flag(given_[seed] != nullptr);
    fields[play_field::seed] = use_.tree.compute(Op::to_integer, Kind::integer, {number_or(seed, 0)});

    Site site{.channel = Channel::play,
              .detail = static_cast<std::uint32_t>(effect - expander_.facts.effects.data())};
    for (std::size_t n = first_parameter; n < given_.size(); ++n) {
      if (given_[n] == nullptr) continue;
      site.texts.push_back(effect->parameters[n - first_parameter]);
      std::ranges::copy(types_.as_any(value(n)).parts, std::back_inserter(fields));
    }
    expander_.sprite.send(std::move(site), std::move(fields));
  }

 private:
  enum Keyword : std::size_t { at, angle, scale, tint, seed, attach, first_parameter };

  Term value(std::size_t keyword) { return expander_.expand(*given_[keyword], use_.scope); }
  Operand number_or(Keyword keyword, float otherwise) {
    return given_[keyword] != nullptr ? types_.as_number(value(keyword)) : number(otherwise);
  }

  /// Null if there is none, or if there is no scene to check against.
  const PlayableEffect* find_effect() {
    const NameId id = expander_.expand_fixed_name(use_.arguments[0], use_.scope);
    const std::vector<PlayableEffect>& effects = expander_.facts.effects;
    const auto found = std::ranges::find(effects, id, &PlayableEffect::name);
    if (found != effects.end()) return &*found;
    if (id == 0 || expander_.symbols.accepts_any_name()) return nullptr;
    std::vector<std::string_view> known;
    known.reserve(effects.size());
    for (const PlayableEffect& effect : effects) known.emplace_back(expander_.symbols.spelling(effect.name));
    const std::string& spelling = expander_.symbols.spelling(id);
    expander_.errors.fault(use_.arguments.data(),
                           "no [[effect]] is named " + quote(spelling) + suggestion(spelling, known));
    return nullptr;
  }

  void put_attachment(std::vector<Operand>& fields) {
    AttachedTo kind = AttachedTo::nothing;
    fields[play_field::carrier] = integer(0);
    fields[play_field::carrier_name] = name(0);
    if (given_[attach] != nullptr) {
      const Operand sprite = expander_.expand_name(*given_[attach], use_.scope);
      kind = is_self(expander_, sprite) ? AttachedTo::sender : AttachedTo::name;
      if (kind == AttachedTo::name) {
        fields[play_field::carrier_name] = as_sprite(expander_, sprite, given_[attach]);
      } else {
        // A clone has no handle, so the world looks for its key among the sprites that have this mark.
        types_.write_property(expander_.schema.declare("%carries", PropertyType::real), Term::of(number(1)));
        fields[play_field::carrier] = own_key(expander_);
      }
    }
    fields[play_field::attachment] = integer(static_cast<Word>(kind));
  }

  /// For an attached instance, the place is from its sprite.
  void put_place(std::vector<Operand>& fields) {
    Term origin = Term::vector(number(0), number(0));
    if (given_[attach] != nullptr && given_[at] != nullptr)
      origin = expander_.call_prelude("%position-of",
                                      {Term::of(expander_.expand_name(*given_[attach], use_.scope))});
    const Term place = given_[at] != nullptr ? types_.as_vector(value(at)) : origin;
    const std::array own = given_[at] == nullptr && given_[attach] == nullptr
                               ? expander_.sprite.position()
                               : std::array{place.parts[0], place.parts[1]};
    for (std::size_t axis = 0; axis < 2; ++axis)
      fields[play_field::x + axis] = use_.tree.subtract(own[axis], origin.parts[axis]);
  }

  std::array<Operand, 4> tint_parts() {
    Color color;
    if (given_[tint] != nullptr) {
      // Here `red`, `green` and `blue` are colours, and not the sprite's properties.
      const Datum& datum = *given_[tint];
      const bool is_color = datum.is_symbol() && parse_color(datum.text) &&
                            expander_.scopes.find_binding(datum.word, use_.scope) == nullptr;
      const Term given = is_color ? Term::of(name(expander_.symbols.intern(datum.text))) : value(tint);
      if (given.type != Type::name || given.parts[0].is_slot) {
        const Term parts = types_.as_vector(given);
        return {parts.parts[0], parts.parts[1], parts.parts[2], number(1)};
      }
      const std::string& text = expander_.symbols.spelling(given.parts[0].value);
      if (!parse_color(text))
        expander_.errors.fault(given_[tint], "expected a colour or (vec red green blue), not " + quote(text) +
                                                 suggestion(text, color_names()));
      color = parse_color(text).value_or(color);
    }
    return {number(color.red), number(color.green), number(color.blue), number(color.alpha)};
  }

  const Use& use_;
  Expander& expander_;
  Types& types_;
  std::vector<const Datum*> given_;
};

Term expand_play(const Use& use) {
  Play(use).expand();
  return {};
}

/// Two of the instance's `clock_field`s.
template <std::uint32_t first>
Term expand_instance_vector(const Use& use) {
  SpriteAccess& sprite = use.expander.sprite;
  return Term::vector(sprite.clock(integer(first), Kind::number),
                      sprite.clock(integer(first + 1), Kind::number), number(0), flag(true));
}

constexpr std::array effect_built_ins{
    BuiltIn{"play", 1, many, expand_play},
    BuiltIn{"%has-instances", 0, 0,
            [](const Use& use) { return Term::of(flag(use.expander.facts.has_instances())); }},
    BuiltIn{"%instance-down", 0, 0, expand_instance_vector<clock_field::down_x>},
    BuiltIn{"%move-axis", 0, 0,
            expand_instance_vector<clock_field::first_of_move + Word{frame_field::axis_x}>},
    BuiltIn{"%move-shift", 0, 0, expand_instance_vector<clock_field::first_of_move + Word{frame_field::x}>},
};

}  // namespace

std::span<const BuiltIn> effect_forms() { return effect_built_ins; }

}  // namespace sparkjit::motion
