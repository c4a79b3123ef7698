#pragma once

#include "scene_data.hpp"
#include "toml_reader.hpp"

// The tables of a scene that programs sense: parameters, events, zones, flows, and the parts of bodies.
namespace sparkjit {

void read_parameters(Section& parameters, SceneData& scene);
void read_event(Section& event, SceneData& scene);
void read_zone(Section& zone, SceneData& scene);
void read_flow(Section& flow, SceneData& scene);
/// From a `[[sprite]]`. Returns an index into `Catalog::bodies`.
std::uint32_t read_body(Section& sprite, SceneData& scene);

}  // namespace sparkjit
