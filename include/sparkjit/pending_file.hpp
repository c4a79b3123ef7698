#pragma once

#include <filesystem>
#include <string_view>

namespace sparkjit {

/// A file that is written under another name and takes its own only when it is whole. Failures throw `Error`.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& temporary() const { return temporary_; }
  /// If `durably`, it returns only once the bytes are on the disk.
  void write(std::string_view bytes, bool durably = false) const;
  void commit() const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::filesystem::path destination_, temporary_;
};

/// Throws `Error` if nothing can be written there.
inline void check_writable(const std::filesystem::path& path) { const PendingFile trial(path); }

}  // namespace sparkjit
