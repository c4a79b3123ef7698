#pragma once

#include "simulation_state.hpp"
#include "sparkjit/world.hpp"

namespace sparkjit {

/// Adds what the host gives to a running world's catalog, and keeps the back end up with it.
class Growth {
 public:
  using Check = std::function<void(const Snippet&, Diagnostics&)>;
  /// By name and text, so that giving one again costs nothing. Programs and definitions point into them.
  using Sources = std::map<std::tuple<std::string, std::string>, std::shared_ptr<const Snippet>, std::less<>>;
  /// The catalog at some moment. It is shared until the catalog changes.
  struct Snapshot {
    Catalog catalog;
    Sources sources;
    std::uint64_t revision = 0;
  };

  explicit Growth(SimulationState& state);

  /// If `change` throws, nothing is added.
  void grow(const std::function<void(Draft&)>& change);
  /// Inside `grow`: checks a source with `check_snippet`, and throws `Error` with any faults.
  void check(std::string_view text, const std::string& name, const Check& check_snippet);
  /// Checks a text the first time that it is given, and again once the shared definitions have changed.
  ProgramId sprite_program(std::string_view text, Language language, std::uint32_t body);
  void forget_program_texts() { programs_by_text_.clear(); }
  ListId add_list(std::string_view name);

  /// After the back end has been given its sprites.
  void watch_again();
  /// After an instance has been given its.
  void watch(Word slot);
  /// After the host has given a name, which a dead sprite may have had.
  void note_naming(NameId name);

  bool is_collection_due() const { return bytes_given() >= next_collection_; }
  /// After the catalog has dropped what nothing uses.
  void note_collection(const std::function<bool(const Snippet*)>& is_used);
  /// Added to the versions of blocks, so that those of a new back end differ from the old one's.
  std::uint64_t version_offset() const { return backends_ << 44; }

  std::shared_ptr<const Snapshot> snapshot();
  /// The back end is then to be given its sprites.
  void restore(const std::shared_ptr<const Snapshot>& snapshot);

 private:
  /// Up to this much, what is no longer used is kept in case the host gives it again.
  static constexpr std::size_t least_bytes_to_collect = std::size_t{8} << 20;

  std::size_t bytes_given() const {
    return catalog_.symbols.bytes() + catalog_.programs.bytes() + text_bytes_;
  }
  static std::size_t bytes_of_text(std::string_view text) { return 3 * text.size() + 512; }
  bool is_as_in(const Snapshot& snapshot) const;
  void sync();
  void watch_name(NameId name);
  std::unique_ptr<Backend> make_backend();
  void move_to_new_backend();

  SimulationState& state_;
  Catalog& catalog_;
  Sources sources_;
  std::map<std::tuple<Language, std::uint32_t, std::string>, ProgramId, std::less<>> programs_by_text_;
  std::size_t text_bytes_ = 0, next_collection_ = 0;
  std::uint64_t backends_ = 0;
  /// Tells apart the states of all in the catalog but its names.
  std::uint64_t revision_ = 0, last_revision_ = 0;
  std::shared_ptr<const Snapshot> snapshot_;
  // What the back end knows of so far.
  std::size_t known_columns_ = 0, known_programs_ = 0, known_sprite_names_ = 0;
  std::vector<bool> watched_, is_operand_;  // By name.
};

}  // namespace sparkjit
