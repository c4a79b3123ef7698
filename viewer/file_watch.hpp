#pragma once

#include <filesystem>
#include <map>
#include <utility>

namespace sparkjit::gpu {

/// Notices saved files by asking for their times, which also works where an editor replaces the file.
class FileWatch {
 public:
  void add(const std::filesystem::path& path) { stamps_.try_emplace(path, stamp_of(path)); }

  /// True once for each change, at the first call that finds the files still again: a file that is half
  /// written is not worth loading.
  bool poll() {
    bool moving = false;
    for (auto& [path, stamp] : stamps_) {
      const Stamp now = stamp_of(path);
      moving |= std::exchange(stamp, now) != now;
    }
    return std::exchange(was_moving_, moving) && !moving;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  static Stamp stamp_of(const std::filesystem::path& path) {
    std::error_code missing;  // A missing file has a stamp too.
    return {std::filesystem::last_write_time(path, missing), std::filesystem::file_size(path, missing)};
  }

  std::map<std::filesystem::path, Stamp> stamps_;
  bool was_moving_ = false;
};

}  // namespace sparkjit::gpu
