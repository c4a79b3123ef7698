#pragma once

#include <optional>

#include "ffmpeg.hpp"
#include "sparkjit/stage.hpp"

namespace sparkjit::cli {

enum class VideoKind { mp4, webm, gif };

/// By a file's lower-case ending.
std::optional<VideoKind> video_kind(std::string_view extension);

/// Pipes pictures to ffmpeg. Unless `finish` succeeds, a file that was already there is left as it was.
class Video {
 public:
  /// Throws `Error` if ffmpeg is missing.
  Video(const std::filesystem::path& path, VideoKind kind, std::array<std::uint32_t, 2> size, double rate);

  void add(const Image& picture) { encoder_.send(picture.rgba); }
  void finish();

 private:
  std::filesystem::path path_;
  VideoKind kind_;
  PendingFile stream_;  ///< The video itself, or for a GIF the pictures that it will be made of.
  Ffmpeg encoder_;
};

}  // namespace sparkjit::cli
