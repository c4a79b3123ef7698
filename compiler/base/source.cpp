#include "source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

namespace sparkjit {
namespace {

constexpr std::size_t excerpt_characters = 200;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

std::uint32_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

std::size_t skip_characters(std::string_view text, std::size_t offset, std::size_t count) {
  for (; count > 0 && offset < text.size(); --count) {
    ++offset;
    while (offset < text.size() && continues_character(text[offset])) ++offset;
  }
  return offset;
}

[[noreturn]] void refuse(const std::filesystem::path& path, std::string message) {
  throw Error({Diagnostic{.file = path.string(), .message = std::move(message)}});
}

/// One piece of a TOML string: how many bytes it takes in the file, and how many it stands for.
struct Piece {
  std::size_t written, meant;
};

Piece next_piece(std::string_view rest, bool has_escapes) {
  if (rest.starts_with("\r\n")) return {2, 1};
  if (!has_escapes || rest.size() < 2 || rest[0] != '\\') return {1, 1};
  if (rest[1] == 'u' || rest[1] == 'U') {
    const std::string_view digits = rest.substr(2, rest[1] == 'u' ? 4 : 8);
    std::uint32_t code = 0;
    std::from_chars(digits.begin(), digits.end(), code, 16);
    return {2 + digits.size(), 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)};
  }
  // A backslash that ends a line swallows the white space after it.
  const std::size_t next = std::min(rest.find_first_not_of(" \t\r\n", 1), rest.size());
  return next > 1 ? Piece{next, 0} : Piece{2, 1};
}

std::size_t offset_in_file(const Snippet& snippet, std::size_t offset) {
  if (snippet.quote_line == 0) return offset;
  const std::string_view text = snippet.file->text;
  std::size_t at = snippet.file->offset_of(snippet.quote_line, snippet.quote_column);
  const char quote = text[at];
  if (text.substr(at, 3) == std::string(3, quote)) {
    at += 3;
    if (text.substr(at).starts_with("\r\n")) ++at;
    if (text[at] == '\n') ++at;
  } else {
    ++at;
  }
  while (at < text.size()) {
    const Piece piece = next_piece(text.substr(at), quote == '"');
    if (piece.meant > offset) break;
    offset -= piece.meant;
    at += piece.written;
  }
  return at;
}

}  // namespace

std::string to_valid_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string with_plain_spaces(std::string text) {
  constexpr std::string_view spaces[] = {"\u00A0", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004",
                                         "\u2005", "\u2006", "\u2007", "\u2008", "\u2009", "\u200A",
                                         "\u200B", "\u202F", "\u205F", "\u2060", "\u3000", "\uFEFF"};
  for (const std::string_view space : spaces) {
    for (std::size_t at = 0; (at = text.find(space, at)) != std::string::npos;)
      text.replace(at, space.size(), space.size(), ' ');
  }
  return text;
}

std::optional<std::string> fault_in_encoding(std::string_view word) {
  if (to_valid_utf8(word) == word) return std::nullopt;
  return "this word is not UTF-8 text; save the file as UTF-8";
}

std::shared_ptr<const SourceFile> SourceFile::read(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text;
  std::array<char, 1 << 16> buffer;
  while (file && text.size() <= max_source_bytes) {
    const std::size_t bytes = std::fread(buffer.data(), 1, buffer.size(), file.get());
    text.append(buffer.data(), bytes);
    if (bytes < buffer.size()) break;
  }
  if (!file || std::ferror(file.get()) != 0) {
    refuse(path, "cannot read this file: " + std::generic_category().message(errno));
  }
  return from_text(std::move(text), path);
}

std::shared_ptr<const SourceFile> SourceFile::from_text(std::string text, const std::filesystem::path& path) {
  if (text.size() > max_source_bytes) refuse(path, "this file is past the limit of 16 MiB for a source file");
  if (text.find('\0') != std::string::npos) refuse(path, "this is not UTF-8 text; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return std::make_shared<SourceFile>(SourceFile{path.string(), std::move(text)});
}

std::size_t SourceFile::offset_of(std::uint32_t line, std::uint32_t column) const {
  std::size_t offset = 0;
  for (; line > 1 && offset < text.size(); --line)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  return skip_characters(text, offset, std::max(column, 1U) - 1);
}

Diagnostic SourceFile::diagnose(std::size_t offset, std::string message) const {
  offset = std::min(offset, text.size());
  std::uint32_t line = 1;
  std::size_t line_start = 0;
  for (std::size_t at = 0; at < offset; ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) {
      ++line;
      line_start = at + 1;
    }
  }
  const std::string_view rest = std::string_view(text).substr(line_start);
  const std::string_view whole_line = rest.substr(0, rest.find_first_of("\r\n"));
  const std::uint32_t before = count_characters(rest.substr(0, offset - line_start));
  const std::uint32_t hidden = before < excerpt_characters ? 0 : before - excerpt_characters / 2;
  const std::size_t first = skip_characters(whole_line, 0, hidden);
  std::string excerpt(
      whole_line.substr(first, skip_characters(whole_line, first, excerpt_characters) - first));
  return {path, line, before + 1, std::move(message), std::move(excerpt), before - hidden};
}

Diagnostic SourceLocation::diagnose(std::string message) const {
  if (snippet == nullptr) return {.message = std::move(message)};
  return snippet->file->diagnose(offset_in_file(*snippet, offset), std::move(message));
}

}  // namespace sparkjit
