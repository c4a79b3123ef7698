#include <fmt/format.h>

#include <algorithm>

#include "expander.hpp"

// Touching lists and maps.
namespace sparkjit::motion {
namespace {

Operand last_hit(Expander& expander, std::size_t part) {
  return expander.sprite.shared_variable(fmt::format("hit {}", part),
                                         [&] { return expander.tree.lifelong(Kind::number); });
}

template <std::size_t first>
Term expand_last_hit(const Use& use) {
  use.tree.code().reads_contact = true;
  // In braces, since saves number bindings as they are made, and a call's arguments have no set order.
  const std::array parts{last_hit(use.expander, first), last_hit(use.expander, first + 1)};
  return Term::vector(use.tree.read(parts[0]), use.tree.read(parts[1]), number(0), flag(true));
}

Term expand_touching(const Use& use) {
  Expander& expander = use.expander;
  TreeBuilder& tree = use.tree;
  const Operand target = list_at(use, use.arguments[0], true);
  expander.sprite.links.obstacles.insert(expander.expand_fixed_name(use.arguments[0], use.scope));
  const PropertyId box = expander.schema.use_box();
  const auto read = [&](PropertyId id) { return expander.sprite.read_property(id).parts[0]; };
  const Operand dt = number(static_cast<float>(1 / expander.facts.rate));
  const std::array start{expander.sprite.start_of_run(property::xpos),
                         expander.sprite.start_of_run(property::ypos)};
  const std::array move{tree.multiply(read(property::xvel), dt), tree.multiply(read(property::yvel), dt)};
  const Operand key = own_key(expander);
  const std::vector<Operand> answers = expander.sprite.call(
      {Channel::collision},
      {expander.sprite.scoped(target), key, tree.add(start[0], read(box)), tree.add(start[1], read(box + 1)),
       move[0], move[1], read(box + 2), read(box + 3)},
      std::array{Kind::flag, Kind::number, Kind::number, Kind::number, Kind::number});
  tree.when(answers[collision_answer::hit], [&] {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Operand normal = answers[collision_answer::normal_x + axis];
      const Term contact = expander.call_prelude(
          "%contact", {Term::of(start[axis]), Term::of(answers[collision_answer::travel_x + axis]),
                       Term::of(normal), Term::of(read(box + axis)), Term::of(read(box + 2 + axis))});
      tree.assign(last_hit(expander, axis), contact.parts[0]);
      tree.assign(last_hit(expander, 2 + axis), normal);
    }
  });
  return Term::of(answers[collision_answer::hit]);
}

constexpr std::array collision_built_ins{
    BuiltIn{"touching", 1, 1, expand_touching},
    BuiltIn{"hit-pos", 0, 0, expand_last_hit<0>},
    BuiltIn{"hit-normal", 0, 0, expand_last_hit<2>},
};

}  // namespace

std::span<const BuiltIn> collision_forms() { return collision_built_ins; }

}  // namespace sparkjit::motion
