#pragma once

#include <deque>
#include <fstream>

#include "sparkjit/world.hpp"

namespace sparkjit::cli {

/// JSON commands, one a line, each to be carried out before the step that it names.
class CommandFeed {
 public:
  /// `-` is standard input, which is read only as far as is needed. Lines for the steps that a loaded
  /// world has already made are passed over.
  CommandFeed(const std::string& path, std::uint64_t steps_made);

  /// The file that it would read.
  static std::filesystem::path file_of(const std::string& path) { return path == "-" ? "/dev/stdin" : path; }

  bool is_due(std::uint64_t step);
  /// Carries out what is due before that step, and prints each result.
  void run_due(World& world, std::uint64_t step);
  /// Of lines that were refused, which change nothing.
  const std::vector<Diagnostic>& faults() const { return faults_; }

 private:
  struct Line {
    std::uint64_t step = 0;
    std::uint32_t number = 0;
    std::string text, command;
  };

  bool read_line();
  void refuse(const Line& line, std::string message);

  std::string path_;
  std::ifstream file_;
  std::istream& input_;
  std::uint64_t steps_made_;
  std::uint32_t lines_read_ = 0;
  std::deque<Line> waiting_;
  std::vector<Diagnostic> faults_;
};

}  // namespace sparkjit::cli
