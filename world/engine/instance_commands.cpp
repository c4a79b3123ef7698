// The commands that play effects and steer their instances.

#include <numbers>

#include "colors.hpp"
#include "command_arguments.hpp"

namespace sparkjit {
namespace {

InstanceMove move_of(const Arguments& arguments) {
  InstanceMove move;
  if (arguments.has("at")) {
    // A program's vector has three parts.
    const Json& at = arguments["at"];
    if (!at.is_array() || at.size() < 2 || at.size() > 3 || !at[0].is_number() || !at[1].is_number())
      throw Error(R"("at" must be [x, y])");
    move.at = {json_to_float(at[0]), json_to_float(at[1])};
  }
  if (arguments.has("angle"))
    move.angle = static_cast<float>(arguments.number("angle") * std::numbers::pi / 180);
  if (!arguments.has("tint")) return move;
  const Json& tint = arguments["tint"];
  if (tint.is_string()) move.tint = parse_color(tint.get<std::string>());
  if (tint.is_array() && (tint.size() == 3 || tint.size() == 4) &&
      std::ranges::all_of(tint, &Json::is_number))
    move.tint = {json_to_float(tint[0]), json_to_float(tint[1]), json_to_float(tint[2]),
                 tint.size() == 4 ? json_to_float(tint[3]) : 1};
  if (!move.tint)
    throw Error(R"("tint" must be a colour such as "#ff8800" or "orange", or three or four numbers)");
  return move;
}

std::uint64_t instance_of(const Arguments& arguments) {
  return arguments.is_by_id() ? arguments.whole("id")
                              : arguments.engine.instances().find(arguments.text("name"));
}

Json play(const Arguments& arguments) {
  Engine& engine = arguments.engine;
  const InstanceMove move = move_of(arguments);
  PlayOptions options{move.at.value_or(std::array<float, 2>{}),
                      move.angle.value_or(0),
                      arguments.has("scale") ? arguments.number("scale") : 1,
                      move.tint.value_or(Color{}),
                      std::nullopt,
                      arguments.parameters(),
                      std::nullopt,
                      arguments.text_or_nothing("name")};
  if (arguments.has("seed"))
    options.seed = arguments["seed"].is_number_integer() ? arguments["seed"].get<std::uint64_t>()
                                                         : arguments.whole("seed");
  if (arguments.has("attach"))
    options.attach =
        engine.scene().state().ids.find(arguments.text("attach"), engine.scene().state().catalog.symbols);
  return {
      {"id", engine.instances().play(engine.simulations().find_effect(arguments.text("effect")), options)}};
}

/// Calls `act(instances, id)`, and then says how the instance stands.
template <class Act>
Json steer(const Arguments& arguments) {
  Instances& instances = arguments.engine.instances();
  const std::uint64_t id = instance_of(arguments);
  Act()(instances, id);
  constexpr std::array names{"playing", "paused", "stopping", "finished"};
  return {{"state", names[static_cast<std::size_t>(instances.state(id))]},
          {"live", instances.count_sprites(id)}};
}

template <class Act>
Command steering(std::string_view name, Act /*act*/) {
  return {name, {"id", "name"}, steer<Act>};
}

}  // namespace

std::vector<Command> instance_commands() {
  return {
      {"play", {"effect", "name", "at", "angle", "scale", "tint", "seed", "params", "attach"}, play},
      {"instance.move",
       {"id", "name", "at", "angle", "tint"},
       [](const Arguments& arguments) {
         arguments.engine.instances().move(instance_of(arguments), move_of(arguments));
         return Json::object();
       }},
      {"instance.set",
       {"id", "name", "param", "value"},
       [](const Arguments& arguments) {
         arguments.engine.instances().set(instance_of(arguments), arguments.text("param"),
                                          arguments["value"].get<Value>());
         return Json::object();
       }},
      {"instance.deliver",
       {"id", "name", "event", "payload"},
       [](const Arguments& arguments) {
         arguments.engine.instances().deliver(
             instance_of(arguments), arguments.text("event"),
             arguments.has("payload") ? arguments["payload"].get<Value>() : Value());
         return Json::object();
       }},
      steering("instance.stop", [](Instances& all, std::uint64_t id) { all.stop(id); }),
      steering("instance.kill", [](Instances& all, std::uint64_t id) { all.kill(id); }),
      steering("instance.pause", [](Instances& all, std::uint64_t id) { all.pause(id, true); }),
      steering("instance.resume", [](Instances& all, std::uint64_t id) { all.pause(id, false); }),
      steering("instance.state", [](Instances& /*all*/, std::uint64_t /*id*/) {}),
  };
}

}  // namespace sparkjit
