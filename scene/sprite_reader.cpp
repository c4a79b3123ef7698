#include "sprite_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

#include "level_reader.hpp"

namespace sparkjit {
namespace {

bool has_copies(Section& sprite) { return sprite["count"] || sprite["rows"]; }

}  // namespace

void SpriteReader::declare(Section& sprite) {
  const Field field = sprite["name"];
  bodies_.push_back(read_body(sprite, scene_));
  if (const std::optional<NameId> name = read_new_name(field, symbols_)) {
    if (has_copies(sprite)) {
      symbols_.declare_label(*name);
    } else if (symbols_.is_sprite(*name)) {
      field.fault("another sprite is named " + quote(symbols_.spelling(*name)) +
                  " (letter case does not count)");
    } else {
      symbols_.declare_sprite(*name);
      scene_.facts.body_of[*name] = bodies_.back();
    }
  }
  sprite["vars"].section([&](Section& vars) {
    for (const Field& variable : vars.entries()) declare_variable(variable);
  });
  sprite.entries();
  if (bodies_.back() == 0) return;
  // A program that compares a variable with loosely spelt names of parts must know its values.
  for (const Field& row : sprite["rows"].items()) {
    row.section([&](Section& values) {
      for (const Field& value : values.entries()) {
        if (value.is_text()) symbols_.intern(*value.text());
      }
    });
  }
}

void SpriteReader::declare_variable(const Field& variable) {
  // A program that compares a variable with loosely spelt names must know its values.
  if (variable.is_text()) symbols_.intern(*variable.text());
  Schema& schema = scene_.draft.schema;
  const PropertyType type = variable.is_text() ? PropertyType::name : PropertyType::real;
  if (property::is_built_in(fold_case(variable.key())) || variable.key().starts_with('%')) {
    variable.fault(quote(variable.key()) + " is built in: set it beside 'vars', not inside");
  } else if (  // Two of those that every sprite has are hidden, and do not count.
      schema.properties().size() >= limits::variables + 2 && !schema.find(variable.key())) {
    variable.fault(fmt::format("this scene is past the limit of {} properties", limits::variables));
  } else if (schema[column::of(schema.declare(variable.key(), type))].type != type) {
    variable.fault(quote(variable.key()) + " holds a number in one sprite and a name in another");
  }
}

void SpriteReader::read(Section& sprite) {
  SpriteEntry entry;
  const std::optional<NameId> name = read_new_name(sprite["name"], symbols_);
  entry.label = name.value_or(0);
  if (!has_copies(sprite)) entry.name = entry.label;
  entry.program = programs_.read_sprite_program(sprite, bodies_[sprites_read_++]);
  const ScalarType scalar_type =
      ProgramReader::has_assembly(sprite) ? ScalarType::integers : ScalarType::floats;
  entry.shared.look = stage_.read_look(sprite);

  for (const Field& item : sprite["lists"].items()) {
    if (const std::optional<ListId> list = read_list(item, symbols_)) entry.lists.push_back(*list);
  }
  std::ranges::sort(entry.lists);
  entry.lists.erase(std::unique(entry.lists.begin(), entry.lists.end()), entry.lists.end());

  read_box(sprite["box"], entry.shared.settings);
  sprite["points"];
  sprite["actuators"];
  sprite["vars"].section([&](Section& vars) { read_settings(vars, scalar_type, entry.shared.settings); });
  sprite["spread"].section([&](Section& spread) { read_settings(spread, scalar_type, entry.spread, true); });
  read_copies(sprite, entry, scalar_type);
  read_settings(sprite, scalar_type, entry.shared.settings);
  const Field count = sprite["count"];
  add_entry(scene_, std::move(entry), count ? count : sprite.whole());
}

void SpriteReader::read_box(const Field& box, std::vector<Setting>& settings) {
  const std::vector<Field> sides = box.items();
  if (sides.size() != 2 && sides.size() != 4) {
    if (box.is_array()) box.expected("[width, height] or [x, y, width, height]");
    return;
  }
  const PropertyId first = scene_.draft.schema.use_box();
  PropertyId id = first + 4 - sides.size();
  for (const Field& side : sides) {
    settings.push_back({id, bits_of(side.real(id < first + 2 ? -FLT_MAX : 0).value_or(0))});
    ++id;
  }
}

void SpriteReader::read_copies(Section& sprite, SpriteEntry& entry, ScalarType scalar_type) {
  const Field count = sprite["count"], rows = sprite["rows"];
  if (count && rows) count.fault("give 'count' or 'rows', not both");
  for (const Field& item : rows.items()) {
    item.section([&](Section& section) {
      Row& row = entry.rows.emplace_back(Row{stage_.read_row_look(section, entry.shared.look)});
      read_box(section["box"], row.settings);
      read_settings(section, scalar_type, row.settings);
    });
  }
  entry.count =
      rows ? entry.rows.size() : std::min<std::int64_t>(count.integer(0, INT64_MAX).value_or(1), UINT32_MAX);
}

void SpriteReader::read_settings(Section& section, ScalarType scalar_type, std::vector<Setting>& settings,
                                 bool is_spread) {
  for (const Field& field : section.other_entries()) {
    const std::optional<PropertyId> id = scene_.draft.schema.use(field.key());
    if (!id) {
      section.reject(field, scene_.draft.schema.names());
    } else if (is_spread && scene_.draft.schema.properties()[*id].type == PropertyType::name) {
      field.fault(quote(field.key()) + " holds a name, which cannot be spread");
    } else if (const std::optional<Word> value = read_value(field, *id, scalar_type)) {
      settings.push_back({*id, *value});
    }
  }
}

std::optional<Word> SpriteReader::read_value(const Field& field, PropertyId id, ScalarType scalar_type) {
  const Attribute& target = scene_.draft.schema.properties()[id];
  if (target.type == PropertyType::name) {
    const std::optional<std::string> name = field.text();
    return name ? std::optional(symbols_.intern(*name)) : std::nullopt;
  }
  // Forces are divided by these.
  const double least = (target.name == "mass" || target.name == "inertia") ? FLT_MIN : -FLT_MAX;
  const std::optional<double> number = field.number(least, FLT_MAX);
  if (!number) return std::nullopt;
  if (target.is_float(scalar_type)) return bits_of(flush_denormal(static_cast<float>(*number)));
  if (target.type == PropertyType::by_program && std::floor(*number) != *number) {
    return field.expected("a whole number, because a sprite with a motion-control program holds integers");
  }
  return field.integer(INT32_MIN, INT32_MAX);
}

}  // namespace sparkjit
