#pragma once

#include "host_events.hpp"
#include "letter_order.hpp"
#include "noticeboard.hpp"

namespace sparkjit {

class Engine;

/// Carries out the letters that programs send, in an order that does not depend on how they were run.
class PostOffice {
 public:
  struct SentCommand {
    Place place;
    std::string name;
    Values arguments;
  };

  explicit PostOffice(Engine& engine);

  /// After a wave that left letters.
  void sort_letters();
  /// To the host now, and to programs in the next step. `place` is blamed if there are too many.
  void emit(const SentEvent& event, const Place& place = {});
  Event to_event(const SentEvent& event) const;

  HostEvents events;
  /// They wait for the end of the step, since they may change the world in any way.
  std::vector<SentCommand> commands;

 private:
  /// A sum of floats that is exact, and so the same in any order, to 2^-40.
  struct ExactSum {
    __extension__ __int128 total = 0;
    bool is_nan = false;

    void add(float term);
    double value() const;
  };

  Place place_of(const Letter& letter) const;
  void carry_out(const Letter& letter);
  void report_fault(const Letter& letter);
  void change_flow(const Letter& letter);
  void apply_pushes();

  Engine& engine_;
  LetterOrder order_;
  std::vector<Letter> letters_;
  std::map<NameId, std::array<ExactSum, push_field::count>> pushes_;
};

}  // namespace sparkjit
