#include "video.hpp"

#include <fmt/format.h>

namespace sparkjit::cli {
namespace {

std::vector<std::string> encoding_of(VideoKind kind) {
  // Players guess the colour matrix unless it is named, and these encoders want even sides.
  const std::string to_video = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,scale=out_color_matrix=bt709";
  if (kind == VideoKind::mp4) {
    return {"-vf",         "premultiply=inplace=1," + to_video,
            "-c:v",        "libx264",
            "-colorspace", "bt709",
            "-pix_fmt",    "yuv420p",
            "-crf",        "16",
            "-movflags",   "+faststart",
            "-f",          "mp4"};
  }
  if (kind == VideoKind::webm) {
    return {"-vf",      to_video,   "-c:v",      "libvpx-vp9", "-colorspace", "bt709",
            "-pix_fmt", "yuva420p", "-crf",      "24",         "-b:v",        "0",
            "-row-mt",  "1",        "-cpu-used", "4",          "-f",          "webm"};
  }
  // Browsers slow down a GIF of more than 50 pictures a second.
  return {"-vf", "fps='min(source_fps,50)':round=up", "-c:v", "ffv1", "-pix_fmt", "bgra", "-f", "nut"};
}

std::vector<std::string> stream_options(VideoKind kind, std::array<std::uint32_t, 2> size, double rate) {
  std::vector<std::string> options{"-f",
                                   "rawvideo",
                                   "-pixel_format",
                                   "rgba",
                                   "-video_size",
                                   fmt::format("{}x{}", size[0], size[1]),
                                   "-framerate",
                                   fmt::format("{:f}", rate),
                                   "-i",
                                   "pipe:0"};
  const std::vector<std::string> encoding = encoding_of(kind);
  options.insert(options.end(), encoding.begin(), encoding.end());
  return options;
}

/// No picture can be written before all have had their say in the palette. So that they need not wait in
/// memory, they are read twice from a lossless file.
void make_gif(const PendingFile& pictures, const std::filesystem::path& path) {
  const PendingFile palette(path), gif(path);
  const std::string source = Ffmpeg::name_of(pictures);
  Ffmpeg({"-f", "nut", "-i", source, "-vf", "palettegen", "-c:v", "rawvideo", "-f", "nut"}, palette).finish();
  Ffmpeg({"-f", "nut", "-i", source, "-f", "nut", "-i", Ffmpeg::name_of(palette), "-lavfi",
          "paletteuse=dither=bayer:bayer_scale=4", "-c:v", "gif", "-f", "gif"},
         gif)
      .finish();
  gif.commit();
}

}  // namespace

std::optional<VideoKind> video_kind(std::string_view extension) {
  if (extension == ".mp4") return VideoKind::mp4;
  if (extension == ".webm") return VideoKind::webm;
  if (extension == ".gif") return VideoKind::gif;
  return std::nullopt;
}

Video::Video(const std::filesystem::path& path, VideoKind kind, std::array<std::uint32_t, 2> size,
             double rate)
    : path_(path), kind_(kind), stream_(path), encoder_(stream_options(kind, size, rate), stream_) {}

void Video::finish() {
  encoder_.finish();
  if (kind_ == VideoKind::gif) return make_gif(stream_, path_);
  stream_.commit();
}

}  // namespace sparkjit::cli
