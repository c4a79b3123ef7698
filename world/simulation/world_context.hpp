#pragma once

#include "fault_log.hpp"
#include "float_mode.hpp"
#include "host_events.hpp"
#include "instance.hpp"

namespace sparkjit {

/// Refuses the calls that would see or change a world while it is between two valid states.
class Access {
 public:
  /// These throw `Error` for a call from inside a step, which only the host's words can make. The first
  /// also does while the host is `reading`.
  void require_idle() const {
    require_readable();
    if (readers_ > 0) throw Error("the world cannot change while one of its lists is being visited");
  }
  void require_readable() const {
    if (is_busy_) throw Error("a word of the host cannot read or change the world while it steps");
    if (is_broken_) throw Error("a step of this world failed half way, so it cannot be used any more");
  }
  bool is_busy() const { return is_busy_ || is_broken_; }
  void close() { is_busy_ = true; }

  /// Adds one to a count while it lives.
  class Counted {
   public:
    explicit Counted(int& count) : count_(++count) {}
    ~Counted() { --count_; }

   private:
    int& count_;
  };
  /// Lives while the host looks at blocks.
  Counted reading() { return Counted(readers_); }

  /// Lives while the world is changing.
  class Busy {
   public:
    explicit Busy(Access& access) : access_(access) {
      access.require_idle();
      access.is_busy_ = true;
    }
    ~Busy() {
      // Work that was cut short, as by running out of memory, has left the sprites half changed.
      access_.is_broken_ = std::uncaught_exceptions() > exceptions_;
      access_.is_busy_ = false;
    }

   private:
    Access& access_;
    FloatMode mode_;
    int exceptions_ = std::uncaught_exceptions();
  };

 private:
  bool is_busy_ = false, is_broken_ = false;
  int readers_ = 0;
};

struct SentCommand {
  SourceLocation place;
  std::string name;
  Values arguments;
  std::uint64_t instance = 0;  // That sent it.
};

/// What it takes to start an instance, in the frame of the one that plays it.
struct PlayRequest {
  std::uint32_t place = 0;  // Of the effect.
  Word parent = 0;
  std::uint64_t parent_id = 0;  // By the end of the step, its slot may be another's.
  Placement placement;
  Color tint;
  std::optional<std::uint64_t> seed;
  std::optional<Attachment> attachment;
  Values parameters;
  SourceLocation source;
};

struct BackendMaker {
  std::function<std::unique_ptr<Backend>(const BackendContext&)> make;
  /// Does the work that the first step of an effect would otherwise have to.
  std::function<void(const Effect&)> prepare;
};

/// What the simulations of one world have in common: its options, and what their programs leave for it.
struct WorldContext {
  WorldOptions options;
  BackendMaker backends;
  Access access;
  FaultLog faults;
  HostEvents events;
  // These wait for the end of the step, since they may change the world in any way.
  std::vector<PlayRequest> plays;
  std::vector<SentCommand> commands;
  std::vector<std::function<void()>> listeners_due;
  std::uint64_t updates = 0;
  std::uint64_t max_sprites = 0;
  std::uint32_t rewinds = 0;
};

}  // namespace sparkjit
