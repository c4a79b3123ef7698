#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sparkjit {

using NameId = std::uint32_t;  // 0 is no name.
using ListId = std::uint32_t;
using PropertyId = std::uint32_t;

/// The properties that every sprite has. A scene numbers the others as it meets them.
namespace property {
enum : PropertyId { xpos, ypos, xvel, yvel, frame, tick, standard_count };

inline constexpr std::array<std::string_view, standard_count> standard_names{"xpos", "ypos",  "xvel",
                                                                             "yvel", "frame", "tick"};
/// Hidden, and in every scene. A newborn with a motion program holds the part of its first step that it
/// lives, above 0 and up to 1. The back end clears it after that run.
inline constexpr PropertyId first_step = standard_count;

/// Built in, but stored only if the scene uses them.
inline constexpr std::array<std::string_view, 10> optional_names{
    "angle", "spin", "scale", "red", "green", "blue", "alpha", "mass", "inertia", "drag"};
inline constexpr std::array<std::string_view, 4> tint_names{"red", "green", "blue", "alpha"};

/// `name` is in lower case.
bool is_built_in(std::string_view name);
}  // namespace property

/// What a sprite's position and velocity hold, which follows from its program.
enum class Numbers : std::uint8_t { integers, floats };

enum class PropertyType : std::uint8_t { by_program, integer, real, name };

struct Property {
  std::string name;
  PropertyType type;

  /// What a sprite holds unless the scene says otherwise. The tint comes from the look instead.
  float start() const { return name == "scale" || name == "mass" || name == "inertia" ? 1 : 0; }
  bool is_float(Numbers numbers) const {
    return type == PropertyType::real || (type == PropertyType::by_program && numbers == Numbers::floats);
  }
};

/// Lower case for ASCII letters, whatever the locale.
std::string fold_case(std::string_view text);

/// The names of a scene and what they stand for. Letter case never matters; the first spelling is kept.
class Symbols {
 public:
  Symbols();

  NameId intern(std::string_view given);
  NameId find(std::string_view spelling) const;
  const std::string& spelling(NameId name) const { return names_[name].spelling; }
  /// One more than the greatest id.
  std::size_t name_count() const { return names_.size(); }
  /// Forgets the names that are neither `used` nor declared. Their ids go to later names.
  void keep_only(const std::vector<bool>& used);
  /// Roughly what the names hold.
  std::size_t bytes() const { return bytes_; }

  void declare_sprite(NameId name);
  /// The sprites for which `is_forgotten` holds are no longer declared.
  void forget_sprites(const std::function<bool(NameId)>& is_forgotten);
  void declare_list(NameId name);
  /// The name of an entry that makes copies, none of which has it.
  void declare_label(NameId name) { names_[name].is_label = true; }
  bool is_sprite(NameId name) const { return names_[name].is_sprite; }
  std::optional<ListId> list_of(NameId name) const { return names_[name].list; }
  void declare_map(NameId name);
  std::optional<std::uint32_t> map_of(NameId name) const { return names_[name].map; }
  /// In the order of declaration.
  const std::vector<NameId>& sprites() const { return sprites_; }
  const std::vector<NameId>& lists() const { return lists_; }

  /// For checking a program without its scene.
  void accept_any_name() { accepts_any_name_ = true; }
  bool accepts_any_name() const { return accepts_any_name_; }
  /// What is wrong with using the name so, or nothing.
  std::optional<std::string> fault_as_sprite(NameId name) const;
  std::optional<std::string> fault_as_list(NameId name) const;
  std::optional<std::string> fault_as_map(NameId name) const;
  std::string unknown_sprite(std::string_view word) const { return unknown("sprite", word, sprites_); }
  std::string unknown_list(std::string_view word) const { return unknown("list", word, lists_); }

  PropertyId declare_property(std::string_view name, PropertyType type);
  std::optional<PropertyId> find_property(std::string_view name) const;
  /// As `find_property`, but an optional built-in property comes into use.
  std::optional<PropertyId> use_property(std::string_view name);
  /// Undoes the declarations of a source that was refused.
  void forget_properties_from(PropertyId first);
  /// The first of four hidden properties: x, y, width and height of a sprite's box.
  PropertyId use_box();
  std::optional<PropertyId> box() const { return find_property("%box-x"); }
  /// The first of two more: the velocity that it last moved with, which only drawing reads.
  void use_heading();
  std::optional<PropertyId> heading() const { return heading_; }
  const std::vector<Property>& properties() const { return properties_; }
  /// Those in use and those that could be, for suggestions.
  std::vector<std::string_view> property_names() const;

 private:
  struct Entry {
    std::string spelling;
    bool is_sprite = false;
    bool is_label = false;
    std::optional<ListId> list;
    std::optional<std::uint32_t> map;
  };

  std::string unknown(std::string_view kind, std::string_view word, const std::vector<NameId>& known) const;

  std::vector<Entry> names_;
  std::unordered_map<std::string, NameId> ids_;
  std::vector<NameId> sprites_, lists_, maps_, unused_;
  std::size_t bytes_ = 0;
  std::vector<Property> properties_;
  std::unordered_map<std::string, PropertyId> property_ids_;
  std::optional<PropertyId> heading_;
  bool accepts_any_name_ = false;
};

}  // namespace sparkjit
