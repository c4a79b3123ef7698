#include "bins.hpp"

#include <utility>

namespace sparkjit::drawing {

void Bins::reset(std::size_t tiles) {
  cursors_.assign(tiles, {});
  bins_.assign(tiles, {});
  open_.clear();
  chunks_used_ = 0;
}

void Bins::set_brush(const Brush& brush) {
  if (std::exchange(brush_, brush) != brush) close_runs();
}

void Bins::close_runs() {
  for (const std::uint32_t tile : open_) {
    bins_[tile].last->end = cursors_[tile].end = cursors_[tile].next;
    bins_[tile].is_open = false;
  }
  open_.clear();
}

void Bins::open_run(std::uint32_t tile) {
  Cursor& cursor = cursors_[tile];
  Bin& bin = bins_[tile];
  if (!std::exchange(bin.is_open, true)) open_.push_back(tile);
  if (bin.chunk_end - cursor.next < header_rows + brush_.rows) {
    if (chunks_used_ == pages_.size() * chunks_per_page)
      pages_.push_back(std::make_unique_for_overwrite<Page>());
    cursor.next = &pages_[chunks_used_ / chunks_per_page]->rows[chunks_used_ % chunks_per_page * chunk_rows];
    bin.chunk_end = cursor.next + chunk_rows;
    ++chunks_used_;
  }
  Row* const header = std::exchange(cursor.next, cursor.next + header_rows);
  cursor.end = cursor.next + (bin.chunk_end - cursor.next) / brush_.rows * brush_.rows;
  Run* const run = new (header) Run{nullptr, cursor.end, brush_};
  if (bin.last != nullptr) bin.last->next = run;
  if (bin.first == nullptr) bin.first = run;
  bin.last = run;
}

}  // namespace sparkjit::drawing
