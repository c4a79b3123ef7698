#include "waves.hpp"

#include "run_assembly.hpp"

namespace sparkjit::interpreter {

WaveResult Waves::run(std::span<Sprite* const> sprites, Word salt, std::optional<ListId> list) {
  std::uint64_t updates = 0;
  for (Sprite* sprite : sprites) {
    const bool is_due = environment.due.empty() || environment.due[sprite->body[property::instance]] != 0;
    if (sprite->body.program == 0 || !is_due) continue;
    ++updates;
    run_one(*sprite, salt);
  }
  return end_wave(updates, list);
}

Sprite& Waves::allocate_clone(const Body& body, Word key) {
  Sprite& clone = population_.allocate(body, key);
  for (ColumnId id = column::of(property::fixed_count); id < catalog.schema.first_past(); ++id) {
    if (!catalog.schema[id].is_inherited) clone.body.in_column(id) = 0;
  }
  return clone;
}

void Waves::run_one(Sprite& sprite, Word salt) {
  lists_before_ = sprite.lists;
  const std::size_t swaps_before = swaps_.size();
  if (sprite.body.scalar_type == ScalarType::integers) {
    run_assembly(sprite, salt, *this);
  } else {
    motion_.run(sprite);
  }
  sprite.body[property::first_step] = 0;
  if (sprite.handle != 0) changed_.push_back(sprite.handle);
  population_.note_change(sprite, lists_before_);
  for (Sprite* child : run_births_) {
    // Once there are more than the limit they will all be refused, so no more are kept.
    child->alive = child->alive && !child->lists.empty() && births_.size() <= environment.max_sprites;
    child->alive ? births_.push_back(child) : population_.discard(*child, swaps_.size() > swaps_before);
  }
  run_births_.clear();
}

WaveResult Waves::end_wave(std::uint64_t updates, std::optional<ListId> list) {
  const std::uint64_t births = births_.size() + std::exchange(spawned, 0);
  const bool refused = births > 0 && population_.live() + births > environment.max_sprites;
  refused ? refuse_births() : spawn_children();
  spawns.clear();
  for (Sprite* sprite : births_) {
    Word& first_step = sprite->body[property::first_step];
    first_step = catalog.programs.tree_of(sprite->body.program) == nullptr ? 0
                 : first_step != 0                                         ? first_step
                                                                           : bits_of(1.0F);
  }
  environment.messages.insert(environment.messages.end(), newborn_messages.begin(), newborn_messages.end());
  newborn_messages.clear();
  swap_programs();
  population_.tidy();
  joiners_.clear();
  for (Sprite* sprite : births_) {
    population_.admit(*sprite);
    if (list && sprite->is_in(*list)) joiners_.push_back(sprite);
  }
  births_.clear();
  for (const Handle handle : changed_) publish(handle);
  changed_.clear();
  return {updates, !joiners_.empty(), refused};
}

void Waves::spawn_children() {
  namespace field = motion::spawn_field;
  for (const SpawnOrder& order : spawns) {
    for (Word index = 0; index < order.fields[field::count]; ++index) {
      Sprite& child = allocate_clone(*seen(order.fields[field::prototype]),
                                     motion::spawned_key(order.fields[field::seed], index));
      child.body[property::tick] = 0;
      child.join(*catalog.symbols.list_of(order.fields[field::list]));
      motion_.set_up_child(child, order, index);
      births_.push_back(&child);
    }
  }
}

void Waves::refuse_births() {
  for (Sprite* sprite : births_) {
    sprite->alive = false;
    population_.discard(*sprite, true);
  }
  births_.clear();
  newborn_messages.clear();
  std::erase_if(swaps_, [](const Swap& swap) { return swap.first->newborn; });
}

void Waves::swap_programs() {
  for (const auto [first, second] : swaps_) {
    ++first->swaps;
    ++second->swaps;
  }
  for (const auto [first, second] : swaps_) {
    const ProgramId program = first->body.program;
    const ScalarType scalar_type = first->body.scalar_type;
    if (first->swaps > 1 || second->swaps > 1 || !first->alive || !second->alive ||
        program == second->body.program)
      continue;
    first->take_program(second->body.program, second->body.scalar_type);
    second->take_program(program, scalar_type);
    changed_.push_back(second->handle);
    environment.list_changes.note(second->lists);
  }
  for (const auto [first, second] : swaps_) first->swaps = second->swaps = 0;
  swaps_.clear();
}

void Waves::watch(NameId name, Handle handle) {
  if (name >= names_.size()) names_.resize(name + 1);
  if (handle >= handles_.size()) handles_.resize(handle + 1);
  if (!handles_[handle]) handles_[handle] = std::make_shared<Watched>(Watched{handle});
  names_[name] = handles_[handle];
  publish(handle);
}

void Waves::publish(Handle handle) {
  if (handle >= handles_.size() || !handles_[handle]) return;
  if (const Sprite* sprite = population_.find(handle)) {
    handles_[handle]->seen = sprite->body;
  } else {
    std::exchange(handles_[handle], nullptr)->handle = 0;
  }
}

const Body* Waves::seen(NameId name) const {
  return name < names_.size() && names_[name] && names_[name]->handle != 0 ? &names_[name]->seen : nullptr;
}

bool Waves::is_named(const Sprite& sprite, NameId name) const {
  return sprite.handle != 0 && seen(name) != nullptr && names_[name]->handle == sprite.handle;
}

}  // namespace sparkjit::interpreter
