#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "sparkjit/error.hpp"

namespace sparkjit {

inline constexpr std::size_t max_source_bytes = std::size_t{16} << 20;

/// With U+FFFD for what is not UTF-8.
std::string to_valid_utf8(std::string_view text);
/// What is wrong with a word of a program that is not UTF-8, or nothing.
std::optional<std::string> fault_in_encoding(std::string_view word);

/// Turns each byte of a no-break space, or of another of Unicode's, into a plain space. They come with text
/// that is pasted from a page, and cannot be seen.
std::string with_plain_spaces(std::string text);

/// The text of a file, less its byte-order mark.
struct SourceFile {
  std::string path;
  std::string text;

  /// Both throw `Error` for what is unreadable or too large, or has a zero byte, as UTF-16 does.
  static std::shared_ptr<const SourceFile> read(const std::filesystem::path& path);
  static std::shared_ptr<const SourceFile> from_text(std::string text, const std::filesystem::path& path);

  /// The byte at a TOML position, where only LF ends a line.
  std::size_t offset_of(std::uint32_t line, std::uint32_t column) const;
  Diagnostic diagnose(std::size_t offset, std::string message) const;
};

/// A program's text: a whole file, or the value of a TOML string inside one.
struct Snippet {
  std::shared_ptr<const SourceFile> file;
  std::string text;
  std::uint32_t quote_line = 0;  // 0 for a whole file.
  std::uint32_t quote_column = 0;

  static Snippet whole(const std::shared_ptr<const SourceFile>& file) { return {file, file->text}; }
};

struct SourceLocation {
  const Snippet* snippet = nullptr;
  std::uint32_t offset = 0;

  auto operator<=>(const SourceLocation&) const = default;
  Diagnostic diagnose(std::string message) const;
};

}  // namespace sparkjit
