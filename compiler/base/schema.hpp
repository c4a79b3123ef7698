#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "scalar.hpp"

// What a sprite consists of. Storage, kernels, saves and views all go by this.
namespace sparkjit {

using PropertyId = std::uint32_t;
using ColumnId = std::uint32_t;

namespace property {

/// Those that every sprite has. A scene numbers the others as it meets them.
enum : PropertyId {
  xpos,
  ypos,
  xvel,
  yvel,
  frame,
  tick,
  /// A newborn with a motion program holds the part of its first step that it lives, above 0 and up to 1.
  /// The back end clears it after that run.
  first_step,
  /// The slot of the instance that it belongs to; 0 in a scene that is run alone.
  instance,
  fixed_count,
};

inline constexpr std::array<std::string_view, 6> standard_names{"xpos", "ypos",  "xvel",
                                                                "yvel", "frame", "tick"};
inline constexpr PropertyId standard_count = standard_names.size();

/// Built in, but stored only if the scene uses them.
inline constexpr std::array<std::string_view, 10> optional_names{
    "angle", "spin", "scale", "red", "green", "blue", "alpha", "mass", "inertia", "drag"};
inline constexpr std::array<std::string_view, 4> tint_names{"red", "green", "blue", "alpha"};

/// `name` is in lower case.
bool is_built_in(std::string_view name);

}  // namespace property

namespace column {

/// A block's columns: these, the properties, past positions, then the running kernel's locals.
enum : ColumnId {
  key,     // Seeds the sprite's draws.
  handle,  // 0 for a sprite without a name.
  look,
  frames,   // The look's, kept here so that kernels need no look-up.
  program,  // Says which operands go with the block's code.
  first_property,
};

constexpr ColumnId of(PropertyId id) { return first_property + id; }

inline constexpr ColumnId first_step = of(property::first_step), instance = of(property::instance);

}  // namespace column

/// What a sprite's position and velocity hold, which follows from its program.
enum class ScalarType : std::uint8_t { integers, floats };

enum class PropertyType : std::uint8_t { by_program, integer, real, name };

/// How a column is stored. The value is the bytes in an element, and a wider one can hold a narrower.
enum class Encoding : std::uint8_t { uniform = 0, narrow = 1, wide = 4 };

/// How a sprite of an instance came to be, which its property `%origin` holds.
enum class Origin : Word { spawned, prototype, root, proxy };

struct Attribute {
  std::string name;  // In lower case. Those that start with % are hidden from programs and the host.
  PropertyType type = PropertyType::integer;
  /// What a sprite holds unless the scene says otherwise. The tint comes from the look instead.
  Word start = 0;
  /// Its range, as an unsigned number from 0.
  Word most = UINT32_MAX;
  /// If `narrow`, an array of integers counts from a base, and takes a byte for each lane where that fits.
  /// Positions never do, since a game reads them as they lie.
  Encoding narrowest_array = Encoding::wide;
  /// It seldom varies in a block, and costs much if it does: a look-up with it becomes a gather.
  bool is_usually_uniform = false;
  /// By a clone, from its prototype.
  bool is_inherited = true;
  /// No program can name it, and 0 will do, so a saved world may lack it.
  bool is_optional_in_saves = false;
  bool is_hashed = true;

  bool is_hidden() const { return name.starts_with('%'); }
  bool is_float(ScalarType scalars) const {
    return type == PropertyType::real || (type == PropertyType::by_program && scalars == ScalarType::floats);
  }
};

/// A built-in property as it would be if it came into use. `name` is in lower case.
Attribute unused_attribute(std::string_view name);

class Schema {
 public:
  Schema();

  /// By column, up to the last property.
  std::span<const Attribute> attributes() const { return attributes_; }
  std::span<const Attribute> properties() const { return attributes().subspan(column::first_property); }
  /// Also for the columns after the properties.
  const Attribute& operator[](ColumnId id) const {
    return id < first_past() ? attributes_[id] : after_properties(id);
  }

  /// Past positions that a block has room for, whatever a world's options.
  std::uint32_t history = 1;
  ColumnId first_past() const { return attributes_.size(); }
  ColumnId first_local() const { return first_past() + 2 * history; }

  PropertyId declare(std::string_view name, PropertyType type);
  std::optional<PropertyId> find(std::string_view name) const;
  /// As `find`, but an optional built-in property comes into use, and a hidden one is not found.
  std::optional<PropertyId> use(std::string_view name);
  /// Those in use and those that could be, for suggestions.
  std::vector<std::string_view> names() const;
  void set_range(ColumnId id, Word most) { attributes_[id].most = most; }

  // Groups of hidden properties that stand side by side. Each is known by its first.

  /// x, y, width and height of a sprite's box.
  PropertyId use_box();
  std::optional<PropertyId> box() const { return find("%box-x"); }
  /// The velocity that it last moved with, which only drawing reads.
  void use_heading();
  std::optional<PropertyId> heading() const { return heading_; }
  /// For an effect that is played: `%origin` and `%flow-set`, and an angle that its frame can turn.
  void use_instances();
  PropertyId origin() const { return origin_; }
  PropertyId flow_set() const { return origin_ + 1; }
  /// What the position and velocity of a sprite that holds integers lack of their places in a frame.
  void use_remainders();
  std::optional<PropertyId> remainders() const { return find("%xpos-remainder"); }

 private:
  const Attribute& after_properties(ColumnId id) const;
  Attribute& attribute_of(PropertyId id) { return attributes_[column::of(id)]; }

  std::vector<Attribute> attributes_;
  std::unordered_map<std::string, PropertyId> ids_;
  std::optional<PropertyId> heading_;
  PropertyId origin_ = 0;
};

}  // namespace sparkjit
