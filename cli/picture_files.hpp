#pragma once

#include <filesystem>
#include <string>

#include "sparkjit/pending_file.hpp"
#include "sparkjit/stage.hpp"

namespace sparkjit::cli {

/// The bytes of the file.
std::string encode_png(const Image& image);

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
