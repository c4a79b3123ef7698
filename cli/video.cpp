#include "video.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <utility>

namespace sparkjit::cli {
namespace {

constexpr const char* encoder_failed = "ffmpeg failed";

/// Starts a program with no shell between, reading from `input`. Returns an `errno` value.
int spawn(std::vector<std::string> words, int input, pid_t& process) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  const int error = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

std::vector<std::string> encoder_options(std::string_view extension) {
  // Players guess the colour matrix unless it is named, and these encoders want even sides.
  const std::string to_video = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,scale=out_color_matrix=bt709";
  if (extension == ".mp4") {
    return {"-vf",         "premultiply=inplace=1," + to_video,
            "-colorspace", "bt709",
            "-pix_fmt",    "yuv420p",
            "-crf",        "16",
            "-movflags",   "+faststart",
            "-f",          "mp4"};
  }
  if (extension == ".webm") {
    return {"-vf",  to_video, "-colorspace", "bt709", "-pix_fmt",  "yuva420p", "-crf", "24",
            "-b:v", "0",      "-row-mt",     "1",     "-cpu-used", "4",        "-f",   "webm"};
  }
  if (extension == ".gif") {
    // Browsers slow down a GIF of more than 50 pictures a second.
    return {"-vf",
            "fps='min(source_fps,50)':round=up,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:"
            "bayer_scale=4",
            "-f", "gif"};
  }
  return {};
}

Video::Video(const std::filesystem::path& path, const std::vector<std::string>& encoding,
             std::array<std::uint32_t, 2> size, double rate)
    : file_(path) {
  std::vector<std::string> words{"ffmpeg",
                                 "-v",
                                 "error",
                                 "-xerror",
                                 "-y",
                                 "-f",
                                 "rawvideo",
                                 "-pixel_format",
                                 "rgba",
                                 "-video_size",
                                 fmt::format("{}x{}", size[0], size[1]),
                                 "-framerate",
                                 fmt::format("{:f}", rate),
                                 "-i",
                                 "pipe:0"};
  words.insert(words.end(), encoding.begin(), encoding.end());
  // The prefix keeps a folder's name from being read as an option or a protocol.
  words.push_back("file:" + file_.temporary().string());

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) file_.fail(std::strerror(errno));
  const int error = spawn(std::move(words), ends[0], encoder_);
  ::close(ends[0]);
  if (error != 0) {
    ::close(ends[1]);
    file_.fail(fmt::format("video needs ffmpeg on the PATH, and it did not start: {}", std::strerror(error)));
  }
  input_ = fdopen(ends[1], "wb");
}

void Video::add(const Image& picture) {
  if (std::fwrite(picture.rgba.data(), picture.rgba.size(), 1, input_) != 1) file_.fail(encoder_failed);
}

void Video::finish() {
  if (!close()) file_.fail(encoder_failed);
  file_.commit();
}

bool Video::close() {
  if (input_ == nullptr) return false;
  const bool sent = std::fclose(std::exchange(input_, nullptr)) == 0;
  int status = 0;
  return waitpid(encoder_, &status, 0) == encoder_ && status == 0 && sent;
}

}  // namespace sparkjit::cli
