#include "ffmpeg.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

#include "interrupt.hpp"

namespace sparkjit::cli {
namespace {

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

Ffmpeg::Ffmpeg(std::vector<std::string> options, const PendingFile& output) : output_(output) {
  options.insert(options.begin(), {"ffmpeg", "-v", "error", "-xerror", "-y"});
  options.push_back(name_of(output));
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) output.fail(std::strerror(errno));
  const int error = spawn(std::move(options), ends[0], process_);
  close(ends[0]);
  if (error != 0) {
    close(ends[1]);
    output.fail(
        fmt::format("video needs ffmpeg on the PATH, and it did not start: {}", std::strerror(error)));
  }
  input_ = fdopen(ends[1], "wb");
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
  if (input_ != nullptr) std::fclose(input_);
}

void Ffmpeg::send(std::span<const std::uint8_t> bytes) {
  if (std::fwrite(bytes.data(), bytes.size(), 1, input_) != 1) fail();
}

void Ffmpeg::finish() {
  InterruptGuard::throw_if_interrupted();
  int status = 0;
  if (std::fclose(std::exchange(input_, nullptr)) != 0 || waitpid(process_, &status, 0) != process_) fail();
  process_ = 0;
  if (status != 0) fail();
}

void Ffmpeg::fail() const {
  InterruptGuard::throw_if_interrupted();
  output_.fail("ffmpeg failed");
}

}  // namespace sparkjit::cli
