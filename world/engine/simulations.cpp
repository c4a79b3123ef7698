#include "simulations.hpp"

#include <fmt/format.h>

#include "scene_reader.hpp"

namespace sparkjit {

Simulations::Simulations(const Effect& scene, WorldContext& world) : scene_(scene), world_(world) {
  take_in_places();
  (*this)[0];
}

void Simulations::take_in_places() {
  for (std::uint32_t place = simulations_.size(); place < places().size(); ++place) {
    for (ListId list = 0; list < places()[place].list_count; ++list)
      lists_.push_back({place, list, stage().lists[lists_.size()].name});
    if (place != 0) world_.backends.prepare(effect(place));
  }
  simulations_.resize(places().size());
  counted_sprites_.resize(places().size());
}

Simulation& Simulations::operator[](std::uint32_t place) {
  std::unique_ptr<Simulation>& simulation = simulations_[place];
  if (!simulation) {
    simulation = std::make_unique<Simulation>(
        effect(place), place, place == 0 ? nullptr : &(*this)[places()[place].parent], world_);
    simulation->state().child_places = places()[place].children;
  }
  return *simulation;
}

void Simulations::forget(std::uint32_t place) {
  if (!simulations_[place]) return;
  simulations_[place]->stop_pending_calls();
  simulations_[place]->state().backend->clear();
  recount(place);
  simulations_[place].reset();
}

std::uint32_t Simulations::find_effect(std::string_view name) const {
  const std::string folded = fold_case(name);
  std::vector<std::string_view> known;
  for (const std::uint32_t place : places()[0].children) {
    if (fold_case(known.emplace_back(places()[place].path)) == folded) return place;
  }
  throw Error("unknown effect " + quote(name) + suggestion(name, known));
}

std::uint32_t Simulations::checked_effect(EffectId effect) const {
  const auto place = static_cast<std::uint32_t>(effect);
  if (place == 0 || place >= places().size() || places()[place].parent != 0)
    throw Error(fmt::format("this world has no effect {}", place));
  return place;
}

std::size_t Simulations::find_list(std::string_view name) const {
  const Symbols& symbols = scene().state().catalog.symbols;
  const std::optional<ListId> own = symbols.list_of(symbols.find(name));
  if (own && *own < places()[0].list_count) return *own;
  const std::string folded = fold_case(name);
  const auto found = std::ranges::find_if(lists_, [&](const List& list) {
    return own ? list.place == 0 && list.id == own : list.place != 0 && fold_case(list.name) == folded;
  });
  if (found != lists_.end()) return found - lists_.begin();
  if (name.find('.') == std::string_view::npos) throw Error(symbols.unknown_list(name));
  std::vector<std::string_view> known;
  known.reserve(lists_.size());
  for (const List& list : lists_) known.emplace_back(list.name);
  throw Error("unknown list " + quote(name) + suggestion(name, known));
}

const Simulations::List& Simulations::list(std::size_t index) const {
  if (index >= lists_.size())
    throw Error(fmt::format("there is no list {}: this world has {}", index, lists_.size()));
  if (!lists_[index].id)
    throw Error("the list " + quote(lists_[index].name) +
                " was added after the checkpoint that the world was rewound to");
  return lists_[index];
}

ListId Simulations::scene_list(std::size_t index) const {
  const List& found = list(index);
  if (found.place != 0)
    throw Error("the list " + quote(found.name) +
                " is an effect's, so only its instances can fill, empty or run it");
  return *found.id;
}

std::size_t Simulations::reserve_list(std::string_view name) {
  additions_.push_back({std::string(name)});
  lists_.push_back({0, std::nullopt, std::string(name)});
  return lists_.size() - 1;
}

std::size_t Simulations::add_list(std::string_view name) {
  for (const std::uint32_t place : places()[0].children) {
    if (fold_case(name).starts_with(fold_case(places()[place].path) + "."))
      throw Error(quote(name) + " would pass for a list of the effect " + quote(places()[place].path));
  }
  const ListId id = scene().growth().add_list(name);
  // A host that makes the same calls again after a rewind gets the same number.
  const auto undone =
      world_.rewinds == 0 ? lists_.end() : std::ranges::find_if(lists_, [&](const List& list) {
        return !list.id && fold_case(list.name) == fold_case(name);
      });
  const std::size_t index = undone != lists_.end() ? undone - lists_.begin() : reserve_list(name);
  lists_[index].id = id;
  return index;
}

void Simulations::find_added_lists() {
  const Symbols& symbols = scene().state().catalog.symbols;
  for (List& list : std::span(lists_).subspan(scene_.stage.lists.size())) {
    if (list.place == 0) list.id = symbols.list_of(symbols.find(list.name));
  }
}

std::uint32_t Simulations::load_effect(const std::filesystem::path& file, EffectOptions options) {
  if (options.name.empty()) options.name = file.stem().string();
  for (const std::uint32_t place : places()[0].children) {
    if (fold_case(places()[place].path) == fold_case(options.name))
      throw Error("this world already has an effect named " + quote(options.name));
  }
  if (const auto fault = fault_in_effect_name(options.name, scene().state().catalog.symbols))
    throw Error(*fault);
  if (options.max_instances > limits::instances)
    throw Error(fmt::format("max_instances is past the limit of {}", limits::instances));
  ChildEffect child{options.name, read_effect(file, scene_), std::nullopt,
                    options.max_instances == 0 ? UINT32_MAX : options.max_instances};
  if (!options.above.empty()) {
    const Symbols& drawn = scene_.catalog.symbols;
    child.above = drawn.list_of(drawn.find(options.above));
    if (!child.above)
      throw Error("'above' must be a list of the scene's file: " + drawn.unknown_list(options.above));
  }
  // A rewind could take back a list or a name that the host has added.
  if (std::optional<std::string> fault = fault_in_outer_names(*child.effect, scene_.catalog.symbols))
    throw Error({Diagnostic{.file = file.string(), .message = std::move(*fault)}});

  if (!own_) own_ = {scene_.places, scene_.stage};
  while (own_->stage.lists.size() < lists_.size())
    own_->stage.lists.push_back({lists_[own_->stage.lists.size()].name});
  const auto place = static_cast<std::uint32_t>(own_->places.size());
  add_places(own_->places, own_->stage, 0, child);
  additions_.push_back({{}, std::filesystem::absolute(file), std::move(options)});
  take_in_places();
  return place;
}

void Simulations::recount(std::uint32_t place) {
  const std::uint64_t now = simulations_[place]->state().backend->live();
  effect_sprites_ += now - std::exchange(counted_sprites_[place], now);
  share_limit(0);
}

void Simulations::share_limit(std::uint32_t place) const {
  SimulationState& state = simulations_[place]->state();
  const std::uint64_t others = place == 0 ? effect_sprites_ : live() - counted_sprites_[place];
  state.environment.max_sprites = world_.max_sprites - std::min(others, world_.max_sprites);
}

}  // namespace sparkjit
