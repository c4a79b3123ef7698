#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sparkjit::test {

/// One kind of text or file that sparkjit reads.
struct Reader {
  std::string_view name;
  /// Reads any bytes and runs what they hold. It throws `Error` to refuse them; any other exception is a
  /// fault of ours.
  void (*read)(const std::string& input);
  /// Good inputs, to start mutating from.
  std::vector<std::string> (*examples)();
};

const std::vector<Reader>& readers();

}  // namespace sparkjit::test
