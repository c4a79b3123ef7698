// Effects, instances and checkpoints.

#include "sparkjit/world.hpp"
#include "world_access.hpp"

namespace sparkjit {
namespace {

std::uint64_t number_of(InstanceId instance) { return static_cast<std::uint64_t>(instance); }

}  // namespace

EffectId World::effect(std::string_view name) const {
  return EffectId{engine_->simulations().find_effect(name)};
}

EffectId World::load_effect(const std::filesystem::path& file, const EffectOptions& options) {
  const FloatMode mode;
  return EffectId{idle(*engine_).simulations().load_effect(file, options)};
}

InstanceId World::play(EffectId effect, const PlayOptions& options) {
  return InstanceId{idle(*engine_).instances().play(engine_->simulations().checked_effect(effect), options)};
}

void World::move(InstanceId instance, const InstanceMove& move) {
  const FloatMode mode;
  idle(*engine_).instances().move(number_of(instance), move);
}

void World::set_parameter(InstanceId instance, std::string_view name, const Value& value) {
  idle(*engine_).instances().set(number_of(instance), name, value);
}

void World::deliver(InstanceId instance, std::string_view name, const Value& payload) {
  idle(*engine_).instances().deliver(number_of(instance), name, payload);
}

void World::stop(InstanceId instance) { idle(*engine_).instances().stop(number_of(instance)); }
void World::kill(InstanceId instance) { idle(*engine_).instances().kill(number_of(instance)); }
void World::pause(InstanceId instance) { idle(*engine_).instances().pause(number_of(instance), true); }
void World::resume(InstanceId instance) { idle(*engine_).instances().pause(number_of(instance), false); }

bool World::is_alive(InstanceId instance) const {
  return readable(*engine_).instances().is_alive(number_of(instance));
}

InstanceState World::state(InstanceId instance) const {
  return readable(*engine_).instances().state(number_of(instance));
}

std::uint64_t World::count(InstanceId instance) const {
  return readable(*engine_).instances().count_sprites(number_of(instance));
}

Checkpoint::Checkpoint() = default;
Checkpoint::Checkpoint(Checkpoint&& other) noexcept = default;
Checkpoint& Checkpoint::operator=(Checkpoint&& other) noexcept = default;
Checkpoint::~Checkpoint() = default;

std::uint64_t Checkpoint::steps() const { return data_ ? data_->steps : 0; }

void World::checkpoint(Checkpoint& checkpoint) const {
  if (!checkpoint.data_) checkpoint.data_ = std::make_unique<CheckpointData>();
  idle(*engine_).checkpoint(*checkpoint.data_);
}

void World::rewind(const Checkpoint& checkpoint) {
  if (!checkpoint.data_) throw Error("this checkpoint is empty");
  idle(*engine_).rewind(*checkpoint.data_);
}

}  // namespace sparkjit
