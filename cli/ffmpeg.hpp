#pragma once

#include <sys/types.h>

#include <cstdio>
#include <span>
#include <vector>

#include "sparkjit/pending_file.hpp"

namespace sparkjit::cli {

/// One run of ffmpeg, which is stopped unless it is finished. Failures throw `Error`.
class Ffmpeg {
 public:
  /// `output` must outlive this.
  Ffmpeg(std::vector<std::string> options, const PendingFile& output);
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg();

  /// The prefix keeps a folder's name from being read as an option or a protocol.
  static std::string name_of(const PendingFile& file) { return "file:" + file.temporary().string(); }

  /// To its standard input.
  void send(std::span<const std::uint8_t> bytes);
  /// Ends the input, and waits.
  void finish();

 private:
  [[noreturn]] void fail() const;

  const PendingFile& output_;
  pid_t process_ = 0;
  std::FILE* input_ = nullptr;
};

}  // namespace sparkjit::cli
