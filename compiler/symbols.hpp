#pragma once

#include <array>
#include <cstdint>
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
/// Built in, but stored only if the scene uses them.
inline constexpr std::array<std::string_view, 7> optional_names{"angle", "spin", "scale", "red",
                                                                "green", "blue", "alpha"};
inline constexpr std::array<std::string_view, 4> tint_names{"red", "green", "blue", "alpha"};
}  // namespace property

/// What a sprite's position and velocity hold, which follows from its program.
enum class Numbers : std::uint8_t { integers, floats };

enum class PropertyType : std::uint8_t { by_program, integer, real, name };

struct Property {
  std::string name;
  PropertyType type;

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

  NameId intern(std::string_view spelling);
  NameId find(std::string_view spelling) const;
  const std::string& spelling(NameId name) const { return names_[name].spelling; }
  std::size_t name_count() const { return names_.size(); }

  void declare_sprite(NameId name);
  void declare_list(NameId name);
  /// The name of an entry that makes copies, none of which has it.
  void declare_label(NameId name) { names_[name].is_label = true; }
  bool is_sprite(NameId name) const { return names_[name].is_sprite; }
  std::optional<ListId> list_of(NameId name) const { return names_[name].list; }
  /// In the order of declaration.
  const std::vector<NameId>& sprites() const { return sprites_; }
  const std::vector<NameId>& lists() const { return lists_; }

  /// For checking a program without its scene.
  void accept_any_name() { accepts_any_name_ = true; }
  bool accepts_any_name() const { return accepts_any_name_; }
  /// What is wrong with using the name so, or nothing.
  std::optional<std::string> fault_as_sprite(NameId name) const;
  std::optional<std::string> fault_as_list(NameId name) const;

  PropertyId declare_property(std::string_view name, PropertyType type);
  std::optional<PropertyId> find_property(std::string_view name) const;
  /// As `find_property`, but an optional built-in property comes into use.
  std::optional<PropertyId> use_property(std::string_view name);
  const std::vector<Property>& properties() const { return properties_; }
  /// Those in use and those that could be, for suggestions.
  std::vector<std::string_view> property_names() const;

 private:
  struct Entry {
    std::string spelling;
    bool is_sprite = false;
    bool is_label = false;
    std::optional<ListId> list;
  };

  std::string unknown(std::string_view kind, NameId name, const std::vector<NameId>& known) const;

  std::vector<Entry> names_;
  std::unordered_map<std::string, NameId> ids_;
  std::vector<NameId> sprites_, lists_;
  std::vector<Property> properties_;
  std::unordered_map<std::string, PropertyId> property_ids_;
  bool accepts_any_name_ = false;
};

}  // namespace sparkjit
