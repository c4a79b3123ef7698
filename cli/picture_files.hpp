#pragma once

#include <filesystem>
#include <string>

#include "sparkjit/stage.hpp"

namespace sparkjit::cli {

/// A file that is written under another name and takes its own only when it is whole.
class PendingFile {
 public:
  /// Throws `Error` if nothing can be written there.
  explicit PendingFile(std::filesystem::path destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& temporary() const { return temporary_; }
  void write(std::string_view bytes) const;
  void commit() const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::filesystem::path destination_, temporary_;
};

/// Throws `Error` if nothing can be written there.
inline void check_writable(const std::filesystem::path& path) { const PendingFile trial(path); }

void save_png(const Image& image, const std::filesystem::path& path);

/// A path whose file name may hold `%d` or `%04d`, which stands for a number. Any other text is literal.
class NamePattern {
 public:
  explicit NamePattern(const std::string& text);

  bool is_numbered() const { return digits_ > 0; }
  std::string name(std::uint64_t number) const;

 private:
  std::string before_, after_;
  int digits_ = 0;
};

}  // namespace sparkjit::cli
