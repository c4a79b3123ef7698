#include "sparkjit/pending_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <random>

#include "sparkjit/error.hpp"

namespace sparkjit {

PendingFile::PendingFile(std::filesystem::path destination) : destination_(std::move(destination)) {
  // Random, because machines that share a folder may also share a process id.
  temporary_ = destination_.parent_path() / fmt::format(".sparkjit-{:08x}.part", std::random_device()());
  if (std::filesystem::exists(destination_) && !std::filesystem::is_regular_file(destination_)) {
    fail("it is not a plain file");
  }
  write("");
}

PendingFile::~PendingFile() { std::remove(temporary_.c_str()); }

void PendingFile::write(std::string_view bytes, bool durably) const {
  std::FILE* file = std::fopen(temporary_.c_str(), "wb");
  if (file == nullptr) fail(std::strerror(errno));
  const bool whole = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                     (!durably || (std::fflush(file) == 0 && fsync(fileno(file)) == 0));
  if (std::fclose(file) != 0 || !whole) fail(std::strerror(errno));
}

void PendingFile::commit() const {
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail(std::strerror(errno));
}

void PendingFile::fail(std::string_view cause) const {
  throw Error(fmt::format("cannot write {}: {}", destination_.string(), cause));
}

}  // namespace sparkjit
