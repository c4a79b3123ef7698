#pragma once

#include <toml++/toml.h>

#include <cfloat>
#include <functional>
#include <optional>

#include "diagnostics.hpp"

// Typed access to a TOML document. A wrong value is reported with its place and then reads as absent,
// so that one load finds every fault.
namespace sparkjit {

struct Document {
  std::shared_ptr<const SourceFile> file;
  Diagnostics diagnostics;

  /// Throws `Error` if the file is not TOML.
  toml::table parse();
  void fault(const toml::source_region& where, std::string message);
};

class Section;

/// A value that may be absent.
class Field {
 public:
  Field(Document& document, const toml::node* node, std::string_view key)
      : document_(&document), node_(node), key_(key) {}

  explicit operator bool() const { return node_ != nullptr; }
  bool is_text() const { return node_ != nullptr && node_->is_string(); }
  bool is_flag() const { return node_ != nullptr && node_->is_boolean(); }
  bool is_array() const { return node_ != nullptr && node_->is_array(); }
  bool is_table() const { return node_ != nullptr && node_->is_table(); }
  std::string_view key() const { return key_; }

  std::optional<bool> flag() const;
  std::optional<std::string> text() const;
  std::optional<double> number(double least, double most) const;
  std::optional<float> real(float least = -FLT_MAX) const;
  std::optional<std::array<float, 2>> pair(float least = -FLT_MAX) const;
  std::optional<std::int64_t> integer(std::int64_t least, std::int64_t most) const;
  /// Reports nothing if it is not one that fits 32 bits.
  std::optional<std::int32_t> whole_number() const;
  /// The index of the word, in any letter case.
  std::optional<std::size_t> choice(const std::vector<std::string_view>& words) const;
  /// A file's path, which is written relative to the document.
  std::optional<std::filesystem::path> path() const;
  /// The text, remembering where it stands in the document.
  std::optional<Snippet> snippet() const;

  std::vector<Field> items() const;
  /// The items of an array that must have `count` of them.
  std::vector<Field> items(std::size_t count) const;
  /// An array of two values, or one number that stands for both.
  std::vector<Field> both_axes() const;
  /// Calls `read` if this is a table, and then reports the keys that it did not ask for.
  void section(const std::function<void(Section&)>& read) const;

  void fault(std::string message) const {
    document_->fault(node_ != nullptr ? node_->source() : toml::source_region{}, std::move(message));
  }
  /// Reports that the value must be `what`.
  std::nullopt_t expected(std::string_view what) const;

 private:
  std::optional<std::int64_t> exact_integer(std::int64_t least, std::int64_t most) const;

  Document* document_;
  const toml::node* node_;
  std::string_view key_;
};

class Section {
 public:
  Section(Document& document, const toml::table& table) : document_(document), table_(table) {}

  /// Also makes `key` a known key. It must outlive the section.
  Field operator[](std::string_view key);
  /// Reports a missing key.
  Field required(std::string_view key);
  /// Every entry, in the file's order. None of them is then unknown, unless it is passed to `reject`.
  std::vector<Field> entries();
  /// The entries that have not been asked for so far, in the same way.
  std::vector<Field> other_entries();
  /// Reports an unknown key, suggesting the nearest of those asked for and `also_known`.
  void reject(const Field& entry, std::vector<std::string_view> also_known = {});

  Field whole() const { return {document_, &table_, ""}; }
  void fault(std::string message) const { whole().fault(std::move(message)); }

 private:
  friend class Field;

  Document& document_;
  const toml::table& table_;
  std::vector<std::string_view> asked_;
  bool took_all_ = false;
};

}  // namespace sparkjit
