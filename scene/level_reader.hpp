#pragma once

#include "loading.hpp"
#include "toml_reader.hpp"

// The tables of a scene that programs sense: parameters, events, zones, flows, and the parts of bodies.
namespace sparkjit {

void read_parameters(Section& parameters, Loading& scene);
void read_event(Section& event, Loading& scene);
void read_zone(Section& zone, Loading& scene);
void read_flow(Section& flow, Loading& scene);
/// From a `[[sprite]]`. Returns an index into `Catalog::bodies`.
std::uint32_t read_body(Section& sprite, Loading& scene);

}  // namespace sparkjit
