#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "readers.hpp"
#include "sparkjit/error.hpp"

// sparkjit_fuzz FOLDER [libFuzzer's options]: the folder's name chooses the reader, and it holds the corpus.
namespace {
const sparkjit::test::Reader* chosen_reader = nullptr;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer fixes these.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::filesystem::path path = *argc > 1 ? (*argv)[1] : "";
  // A file in that folder is run once.
  const std::filesystem::path folder = std::filesystem::is_regular_file(path) ? path.parent_path() : path;
  const auto& all = sparkjit::test::readers();
  const auto found = std::ranges::find(all, folder.filename().string(), &sparkjit::test::Reader::name);
  if (found == all.end()) throw std::invalid_argument("the folder must be named after a reader");
  chosen_reader = &*found;
  std::filesystem::create_directories(folder);
  for (int count = 0; const std::string& example : found->examples())
    std::ofstream(folder / ("example-" + std::to_string(++count)), std::ios::binary) << example;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  chosen_reader->read({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const sparkjit::Error&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
