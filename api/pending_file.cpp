#include "sparkjit/pending_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <random>

#include "sparkjit/error.hpp"

namespace sparkjit {
namespace {

/// It stands for this machine, because a shared folder may not show us the locks of others.
std::string part_prefix() {
  utsname machine{};
  uname(&machine);
  return fmt::format(".sparkjit-{:x}-", std::hash<std::string_view>()(machine.nodename));
}

/// The lock ends with the descriptor, however the process dies. It lies far past the contents, since on
/// some network file systems it would stop others from writing them.
bool lock_part(int descriptor, short kind) {
  struct flock range{.l_type = kind, .l_whence = SEEK_SET, .l_start = off_t{1} << 62, .l_len = 1};
  return fcntl(descriptor, F_OFD_SETLK, &range) == 0;
}

/// Whether a new file is ours to write. Until it is locked, another process may take it for a leftover.
bool claim_part(int descriptor) {
  // Where there are no locks, nothing is ever taken for one.
  if (!lock_part(descriptor, F_WRLCK)) return errno != EAGAIN;
  struct stat status{};
  return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

void remove_leftovers(const std::filesystem::path& folder, std::string_view prefix) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder / ".", error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(prefix) || !name.ends_with(".part")) continue;
    const int descriptor = open(entry->path().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (lock_part(descriptor, F_RDLCK)) unlink(entry->path().c_str());
    close(descriptor);
  }
}

/// The last link may lead to a file that is not there yet, which `canonical` would refuse.
std::filesystem::path end_of_links(std::filesystem::path path) {
  for (std::error_code not_a_link;;) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
}

[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::string_view cause) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace

PendingFile::PendingFile(std::filesystem::path destination, Leftovers leftovers)
    : destination_(std::move(destination)) {
  // This also refuses a loop of links, and one that the system forbids us to follow.
  struct stat old{};
  const bool replaces = stat(destination_.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) fail(std::strerror(errno));
  if (replaces && !S_ISREG(old.st_mode)) fail("it is not a plain file");
  target_ = end_of_links(destination_);

  const std::string prefix = part_prefix();
  if (leftovers == Leftovers::remove) remove_leftovers(target_.parent_path(), prefix);
  for (;;) {
    temporary_ = target_.parent_path() / fmt::format("{}{:08x}.part", prefix, std::random_device()());
    // The file that it replaces may be private, so this one is until it takes that one's mode.
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (descriptor_ < 0) fail(std::strerror(errno));
    if (claim_part(descriptor_)) return;
    close(descriptor_);
  }
}

PendingFile::~PendingFile() {
  unlink(temporary_.c_str());
  close(descriptor_);
}

void PendingFile::write(std::string_view bytes, bool durably) const {
  std::FILE* file = std::fopen(temporary_.c_str(), "wbe");
  if (file == nullptr) fail(std::strerror(errno));
  const bool whole = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                     (!durably || (std::fflush(file) == 0 && fsync(fileno(file)) == 0));
  if (std::fclose(file) != 0 || !whole) fail(std::strerror(errno));
}

void PendingFile::commit() const {
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
    // Only root may give a file away. If even the group cannot be kept, ours gets no more than others do.
    const bool same_group = fchown(descriptor_, old.st_uid, old.st_gid) == 0 ||
                            fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid) == 0;
    // A file system with no modes refuses this.
    fchmod(descriptor_, old.st_mode & (same_group ? 0777 : 0707 | (old.st_mode & 07) << 3));
  }
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(std::strerror(errno));
}

void PendingFile::fail(std::string_view cause) const { fail_to_write(destination_, cause); }

void check_not_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
  std::error_code missing;
  for (const std::filesystem::path& input : inputs) {
    if (std::filesystem::equivalent(output, input, missing))
      fail_to_write(output, fmt::format("that would replace the input {}", input.string()));
  }
}

}  // namespace sparkjit
