#pragma once

#include <sys/types.h>

#include <cstdio>
#include <vector>

#include "picture_files.hpp"

namespace sparkjit::cli {

/// ffmpeg's options for a kind of file, by its lower-case ending. Empty if that is no video's.
std::vector<std::string> encoder_options(std::string_view extension);

/// Pipes pictures to ffmpeg. Unless `finish` succeeds, a file that was already there is left as it was.
class Video {
 public:
  /// Throws `Error` if ffmpeg is missing.
  Video(const std::filesystem::path& path, const std::vector<std::string>& encoding,
        std::array<std::uint32_t, 2> size, double rate);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video() { close(); }

  void add(const Image& picture);
  void finish();

 private:
  /// Ends the input, waits for ffmpeg and returns whether it succeeded.
  bool close();

  PendingFile file_;
  pid_t encoder_ = 0;
  std::FILE* input_ = nullptr;
};

}  // namespace sparkjit::cli
