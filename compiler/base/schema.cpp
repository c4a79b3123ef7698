#include "schema.hpp"

#include <algorithm>

#include "limits.hpp"
#include "symbols.hpp"

namespace sparkjit {

bool property::is_built_in(std::string_view name) {
  return std::ranges::count(standard_names, name) + std::ranges::count(optional_names, name) > 0;
}

Attribute unused_attribute(std::string_view name) {
  return {std::string(name), PropertyType::real,
          name == "scale" || name == "mass" || name == "inertia" ? bits_of(1.0F) : 0};
}

Schema::Schema()
    : attributes_{{.name = "key", .is_inherited = false, .is_hashed = false},
                  {.name = "handle", .is_usually_uniform = true, .is_inherited = false, .is_hashed = false},
                  {.name = "look", .is_usually_uniform = true, .is_hashed = false},
                  {.name = "frames", .most = INT32_MAX, .is_usually_uniform = true, .is_hashed = false},
                  {.name = "program", .is_usually_uniform = true, .is_hashed = false}} {
  for (const char* const name : {"xpos", "ypos", "xvel", "yvel"}) declare(name, PropertyType::by_program);
  for (const char* const name : {"frame", "tick"}) declare(name, PropertyType::integer);
  Attribute& first_step = attribute_of(declare("%first-step", PropertyType::real));
  first_step.most = bits_of(1.0F);
  first_step.is_usually_uniform = first_step.is_optional_in_saves = true;
  Attribute& instance = attribute_of(declare("%instance", PropertyType::integer));
  instance.most = 0;
  instance.is_usually_uniform = instance.is_optional_in_saves = true;
  for (const PropertyId id : {property::xvel, property::yvel, property::tick})
    attribute_of(id).narrowest_array = Encoding::narrow;
}

const Attribute& Schema::after_properties(ColumnId id) const {
  static const Attribute past{"%past", PropertyType::by_program}, local{"%local"};
  return id < first_local() ? past : local;
}

PropertyId Schema::declare(std::string_view name, PropertyType type) {
  const auto [entry, is_new] = ids_.try_emplace(fold_case(name), properties().size());
  if (is_new) {
    attributes_.push_back(unused_attribute(entry->first));
    attributes_.back().type = type;
  }
  return entry->second;
}

std::optional<PropertyId> Schema::find(std::string_view name) const {
  const auto entry = ids_.find(fold_case(name));
  return entry == ids_.end() ? std::nullopt : std::optional(entry->second);
}

std::optional<PropertyId> Schema::use(std::string_view name) {
  const std::string folded = fold_case(name);
  if (std::ranges::count(property::tint_names, folded) > 0) {
    // A renderer takes a colour whole, so its parts come into use together, side by side.
    for (const std::string_view part : property::tint_names) declare(part, PropertyType::real);
  } else if (std::ranges::count(property::optional_names, folded) > 0) {
    if (folded == "spin") declare("angle", PropertyType::real);
    declare(folded, PropertyType::real);
  }
  return folded.starts_with('%') ? std::nullopt : find(folded);
}

std::vector<std::string_view> Schema::names() const {
  std::vector<std::string_view> all(property::optional_names.begin(), property::optional_names.end());
  for (const Attribute& known : properties()) {
    if (!known.is_hidden()) all.emplace_back(known.name);
  }
  return all;
}

PropertyId Schema::use_box() {
  for (const char* const side : {"%box-x", "%box-y", "%box-width", "%box-height"})
    declare(side, PropertyType::real);
  return *box();
}

void Schema::use_heading() {
  for (const char* const axis : {"%heading-x", "%heading-y"}) {
    // It follows from a look, which may change under a saved world.
    Attribute& part = attribute_of(declare(axis, PropertyType::real));
    part.is_optional_in_saves = true;
    part.is_hashed = part.is_inherited = false;
  }
  heading_ = find("%heading-x");
}

void Schema::use_instances() {
  Attribute& instance = attribute_of(property::instance);
  instance.most = limits::instance_slots - 1;
  instance.narrowest_array = Encoding::narrow;
  instance.is_usually_uniform = false;
  Attribute& origin = attribute_of(origin_ = declare("%origin", PropertyType::integer));
  origin.most = static_cast<Word>(Origin::proxy);
  origin.is_inherited = false;
  Attribute& flow_set = attribute_of(declare("%flow-set", PropertyType::integer));
  flow_set.is_usually_uniform = true;
  flow_set.is_hashed = false;
  use("angle");
}

void Schema::use_remainders() {
  for (const char* const name : {"%xpos-remainder", "%ypos-remainder", "%xvel-remainder", "%yvel-remainder"})
    declare(name, PropertyType::real);
}

}  // namespace sparkjit
