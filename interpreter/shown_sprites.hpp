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

  explicit ShownSprites(const Catalog& catalog) : programs_(catalog.programs), schema_(catalog.schema) {}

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
  Schema schema_;
  std::map<std::optional<ListId>, Columns> copies_;
  std::uint64_t version_ = 0;
};

/// Copies the columns that are asked for out of some sprites, and back again.
class SpriteEditor final : public RunEditor {
 public:
  SpriteEditor(std::span<Sprite* const> sprites, const Schema& schema)
      : sprites_(sprites), first_past_(schema.first_past()) {}

  Word* words(ColumnId id) override;
  void destroy(std::uint32_t lane) override { sprites_[lane]->alive = false; }
  void write_back();

 private:
  Word& word(Sprite& sprite, ColumnId id) const {
    return id < first_past_ ? sprite.body.in_column(id) : sprite.past[id - first_past_];
  }

  std::span<Sprite* const> sprites_;
  ColumnId first_past_;
  std::map<ColumnId, std::vector<Word>> columns_;
};

}  // namespace sparkjit::interpreter
