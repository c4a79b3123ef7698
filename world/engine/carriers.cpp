#include "carriers.hpp"

namespace sparkjit {
namespace {

Placement compose(const Placement& outer, const Frame& frame, const Placement& inner) {
  const auto [x, y] = frame.apply(inner.at[0], inner.at[1]);
  return {
      {static_cast<float>(x), static_cast<float>(y)}, outer.angle + inner.angle, outer.scale * inner.scale};
}

Placement pose_of(const Schema& schema, auto read) {
  const std::optional<PropertyId> angle = schema.find("angle");
  return {{static_cast<float>(read(property::xpos)), static_cast<float>(read(property::ypos))},
          angle ? static_cast<float>(read(*angle)) : 0};
}

}  // namespace

Placement place_in_world(const Instance& outer, const Placement& placement) {
  return compose(outer.placed, outer.frame, placement);
}

std::optional<Placement> Carriers::find(SimulationState& owner, Word slot, const Attachment& attachment) {
  Placement pose;
  if (attachment.sprite.index != 0) {
    const Handle handle = owner.ids.living(attachment.sprite);
    if (handle == 0) return std::nullopt;
    pose = pose_of(owner.catalog.schema, [&](PropertyId id) { return owner.read(handle, id); });
  } else {
    const ByKey& marked = marked_in(owner);
    const auto found = marked.find(std::uint64_t{slot} << 32 | attachment.key);
    if (found == marked.end()) return std::nullopt;
    pose = found->second;
  }
  return compose(pose, pose.frame({}), attachment.offset);
}

const Carriers::ByKey& Carriers::marked_in(SimulationState& owner) {
  const auto [marked, is_new] = marked_.try_emplace(owner.place);
  const std::optional<PropertyId> mark = is_new ? owner.catalog.schema.find("%carries") : std::nullopt;
  if (!mark) return marked->second;
  owner.backend->visit_all(false, [&](const SpriteRun& run) {
    const ColumnView& marks = run.property(*mark);
    if (marks.width == 0 && marks.base == 0) return;
    run.for_each_live([&](std::uint32_t lane) {
      if (marks.bits(lane) == 0) return;
      const std::uint64_t key =
          std::uint64_t{run[column::instance].bits(lane)} << 32 | run[column::key].bits(lane);
      marked->second[key] =
          pose_of(owner.catalog.schema, [&](PropertyId id) { return run.property(id)[lane]; });
    });
  });
  return marked->second;
}

}  // namespace sparkjit
