#pragma once

#include "backend.hpp"
#include "sprite.hpp"

namespace sparkjit::interpreter {

/// Copies sprites into columns, which is how the world reads any back end.
class ShownSprites {
 public:
  explicit ShownSprites(const Symbols& symbols) : properties_(symbols.properties()) {}

  /// The columns last until the same list is shown again.
  void show_list(ListId list, std::span<Sprite* const> sprites, std::uint32_t history,
                 const RunVisitor& visitor);
  void show_one(const Sprite& sprite, const RunVisitor& visitor);

 private:
  const std::vector<Property>& properties_;
  std::unordered_map<ListId, std::vector<Word>> copies_;
  std::vector<ColumnView> views_;
  std::uint64_t version_ = 0;
};

}  // namespace sparkjit::interpreter
