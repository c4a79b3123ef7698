#pragma once

#include "sprite.hpp"

namespace sparkjit::interpreter {

/// Copies sprites into columns, which is how the world reads any back end.
class ShownSprites {
 public:
  struct Request {
    /// The columns of a list last until it is shown again. Without one, they last for the call, and
    /// each run has one code and one set of lists.
    std::optional<ListId> list;
    std::uint32_t history = 0;
    bool with_state = false;
  };

  explicit ShownSprites(const SceneData& scene)
      : programs_(scene.programs), properties_(scene.symbols.properties()) {}

  void show(std::span<Sprite* const> sprites, const Request& request, const RunVisitor& visitor);

 private:
  using Copies = std::vector<std::vector<Word>>;

  void show_run(std::span<Sprite* const> sprites, const Request& request, Copies& copies,
                const RunVisitor& visitor);

  const Programs& programs_;
  std::vector<Property> properties_;
  std::map<std::optional<ListId>, Copies> copies_;
  std::uint64_t version_ = 0;
};

}  // namespace sparkjit::interpreter
