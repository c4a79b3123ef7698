#pragma once

#include "sprite.hpp"

namespace sparkjit::interpreter {

/// Copies sprites into columns, which is how the world reads any back end.
class ShownSprites {
 public:
  struct Request {
    /// The columns of a list last until the world changes. Without one, they last for the call, and
    /// each run has one code and one set of lists.
    std::optional<ListId> list;
    std::uint32_t history = 0;
    bool with_state = false;
  };

  explicit ShownSprites(const SceneData& scene)
      : programs_(scene.programs), properties_(scene.symbols.properties()) {}

  void show(std::span<Sprite* const> sprites, const Request& request, const RunVisitor& visitor);

 private:
  using Columns = std::vector<std::vector<Word>>;

  /// Columns are written over, so that showing a list again leaves them where they were.
  struct Copies {
    Columns& columns;
    std::size_t used = 0;
  };

  void show_run(std::span<Sprite* const> sprites, const Request& request, Copies& copies,
                const RunVisitor& visitor);

  const Programs& programs_;
  std::vector<Property> properties_;
  std::map<std::optional<ListId>, Columns> copies_;
  std::uint64_t version_ = 0;
};

}  // namespace sparkjit::interpreter
