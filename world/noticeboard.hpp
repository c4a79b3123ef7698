#pragma once

#include "backend.hpp"
#include "values.hpp"

namespace sparkjit {

/// What programs look up by name: parameters, the blackboard, triggers, list sizes and the step's events.
class Noticeboard {
 public:
  struct Notice {
    NameId name = 0;
    Any value{};
  };

  Noticeboard(const SceneData& scene, Outside& outside) : scene_(scene), outside_(outside) {}

  /// `field` is a `name_field`.
  Any read(NameId name, std::uint32_t field) const;
  void write(NameId name, std::uint32_t field, const Any& value) {
    std::ranges::copy(value, &word(name, field));
  }
  Word& word(NameId name, std::uint32_t field);
  /// Every name that has a value in the field.
  std::vector<Notice> all(std::uint32_t field) const;

  /// Seen from the next step, unless a greater value is proposed too.
  void propose(const Notice& entry);
  /// For programs to get in the next step. Returns false if its name is past the limit of events.
  bool post(const Notice& event, bool is_from_host);

  void begin_step();
  /// Makes the blackboard's proposals count, and takes the step's events down.
  void end_step();

  std::vector<Notice> proposals() const;
  const std::vector<Notice>& posted(bool is_from_host) const { return is_from_host ? delivered_ : emitted_; }

 private:
  void settle_proposals();

  const SceneData& scene_;
  Outside& outside_;
  std::map<NameId, Any> proposals_;
  std::vector<Notice> delivered_, emitted_, showing_;
  std::map<NameId, std::uint32_t> posted_counts_;
};

}  // namespace sparkjit
