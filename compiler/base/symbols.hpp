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

  /// A map, list or sprite of the scene that plays this one. It passes for any of them.
  void declare_outer(NameId name) { names_[name].is_outer = true; }
  bool is_outer(NameId name) const { return names_[name].is_outer; }

  /// For checking a program without its scene.
  void accept_any_name() { accepts_any_name_ = true; }
  bool accepts_any_name() const { return accepts_any_name_; }
  /// What is wrong with using the name so, or nothing.
  std::optional<std::string> fault_as_sprite(NameId name) const;
  std::optional<std::string> fault_as_list(NameId name) const;
  std::optional<std::string> fault_as_map(NameId name) const;
  /// For a use that only this scene's own sprites and lists allow.
  std::optional<std::string> fault_if_outer(NameId name) const;
  std::string unknown_sprite(std::string_view word) const { return unknown("sprite", word, sprites_); }
  std::string unknown_list(std::string_view word) const { return unknown("list", word, lists_); }

  /// Changes whenever the names do.
  std::uint64_t revision() const { return revision_; }

 private:
  struct Entry {
    std::string spelling;
    bool is_sprite = false;
    bool is_label = false;
    bool is_outer = false;
    std::optional<ListId> list;
    std::optional<std::uint32_t> map;
  };

  std::string unknown(std::string_view kind, std::string_view word, const std::vector<NameId>& known) const;

  std::vector<Entry> names_;
  std::unordered_map<std::string, NameId> ids_;
  std::vector<NameId> sprites_, lists_, maps_, unused_;
  std::size_t bytes_ = 0;
  std::uint64_t revision_ = 0;
  bool accepts_any_name_ = false;
};

}  // namespace sparkjit
