#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace sparkjit {

/// A file that is written under another name and takes its own only when it is whole. Failures throw `Error`.
/// It writes through a symbolic link, and keeps the mode of a file that it replaces.
class PendingFile {
 public:
  /// What becomes of the unfinished files that killed processes of this machine left in the same folder.
  /// Finding them reads the whole folder, which a long series of files should do only once.
  enum class Leftovers { remove, keep };

  explicit PendingFile(std::filesystem::path destination, Leftovers leftovers = Leftovers::remove);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& temporary() const { return temporary_; }
  /// If `durably`, it returns only once the bytes are on the disk.
  void write(std::string_view bytes, bool durably = false) const;
  void commit() const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::filesystem::path destination_, target_, temporary_;  // `target_` is where the links lead.
  int descriptor_ = -1;                                     // Holds the lock that marks a live writer.
};

/// Throws `Error` if nothing can be written there.
inline void check_writable(const std::filesystem::path& path) { const PendingFile trial(path); }

/// Throws `Error` if `output` is one of `inputs`, under any name.
void check_not_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace sparkjit
