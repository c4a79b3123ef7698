#pragma once

#include "attempt.hpp"
#include "blackboard_writes.hpp"
#include "fault_log.hpp"
#include "float_mode.hpp"
#include "flows.hpp"
#include "host_sprites.hpp"
#include "host_words.hpp"
#include "obstacles.hpp"
#include "populate.hpp"
#include "post_office.hpp"
#include "program_events.hpp"
#include "scripts.hpp"

namespace sparkjit {

/// Makes the back end for a scene, which the world makes again if the scene's sprites gain a property.
using BackendMaker = std::function<std::unique_ptr<Backend>(const SceneData&, Outside&)>;

/// A world: its own copy of the scene, a back end, and all that lies around the sprites. What is here is
/// the same for every back end, so it is written once.
class Engine final : public Outside {
 public:
  /// Empty until it is started or restored.
  Engine(SceneData loaded, BackendMaker make_backend, const WorldOptions& options);
  void start(std::uint64_t seed);

  /// Stops what the host's words began, while the world is still whole. It then refuses calls.
  void close();

  void step();
  /// Outside a step.
  void run_pass(Handle single, ListId list);
  std::optional<Value> evaluate(std::string_view source, const ScriptOptions& options);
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

  /// Checks a source with `check_snippet`, and throws `Error` with any faults.
  void check(std::string_view text, const std::string& name,
             const std::function<void(const Snippet&, Diagnostics&)>& check_snippet);
  /// If `change` throws, the scene is put back as it was.
  void atomically(const std::function<void()>& change);
  /// After the scene has gained programs, names, lists or properties.
  void catch_up();
  /// After the back end has been given its sprites.
  void watch_again();
  /// After the host has given a name, which a dead sprite may have had.
  void note_naming(NameId name);
  /// Checks a text the first time that it is given, and again once the shared definitions have changed.
  ProgramId sprite_program(std::string_view text, Language language, std::uint32_t body);

  void forget_program_texts() { programs_by_text_.clear(); }
  /// Frees the sources, programs, kernels and names that the host gave and that nothing uses any more.
  void collect_if_due() {
    if (bytes_given() >= next_collection_ && running_commands_ == 0) collect();
  }

  ListId find_list(std::string_view name) const;
  ListId add_list(std::string_view name);
  void set_parameter(std::string_view name, const Value& value);
  void deliver(std::string_view name, const Value& payload);
  /// As it is during the step after `steps_before` others.
  void set_clock(std::uint64_t steps_before);
  std::string too_many_events(NameId name) const;
  CompileCosts compile_costs() const;
  /// Of a sprite's motion program: see `motion::Code::first_unheard`.
  Word first_unheard(Handle sprite) const;
  /// Whether some step runs one of these lists.
  bool steps_run(std::span<const ListId> lists) const;

  // For scripts and the host's words.
  void run_detached(Detached& detached);
  void deliver_letters() {
    if (!letters.empty()) post.sort_letters();
  }
  const Call* running_pass() const { return running_pass_; }
  const std::optional<Pass>& hosts_pass() const { return hosts_pass_; }
  void answer(CodeId code, std::uint32_t site, std::uint32_t bits, CallRow* rows) override;

  SceneData scene;
  std::unique_ptr<Backend> backend;
  bool keeps_trails;
  KeySource keys;
  std::uint64_t steps = 0, passes = 0, updates = 0;
  /// Added to the versions of blocks, so that those of a new back end differ from the old one's.
  std::uint64_t version_offset = 0;
  /// By list: the masks of its blocks as they were last drawn, which last as their columns do.
  std::map<ListId, std::vector<std::vector<std::uint64_t>>> drawn_lanes;
  FaultLog faults;
  Noticeboard board{*this};
  BlackboardWrites blackboard_writes{scene.symbols};
  ProgramEvents program_events{scene, board, *this};
  Flows flows{scene.flows, *this};
  PostOffice post{*this};
  HostSprites sprites{*this};
  Scripts scripts{*this};

 private:
  class Busy;

  /// Up to this much, what is no longer used is kept in case the host gives it again.
  static constexpr std::size_t least_bytes_to_collect = std::size_t{8} << 20;

  void run_waves(Handle single, ListId list, const Place& place);
  void before_wave();
  void after_wave(const WaveResult& wave, const Place& place);
  void run_commands();
  void replace_backend();
  void watch(NameId name);
  void watch_lists();
  void run_calls();
  void end_hosts_pass();
  std::size_t bytes_given() const { return scene.symbols.bytes() + scene.programs.bytes() + text_bytes_; }
  static std::size_t bytes_of_text(std::string_view text) { return 3 * text.size() + 512; }
  void collect();

  BackendMaker make_backend_;
  Obstacles obstacles_;
  /// An interpreter with no sprites, for scripts that would gain nothing from being compiled.
  std::unique_ptr<Backend> light_runner_;
  bool compiles_every_script_;
  std::vector<bool> is_run_by_steps_;  // By list of the scene.
  HostWords host_words_{*this};
  const Call* running_pass_ = nullptr;
  std::optional<Pass> hosts_pass_;  // While one is made outside a step.
  bool is_busy_ = false, is_broken_ = false;
  int readers_ = 0, open_changes_ = 0, running_commands_ = 0;
  std::map<std::tuple<Language, std::uint32_t, std::string>, ProgramId, std::less<>> programs_by_text_;
  /// By name and text, so that giving one again costs nothing. Programs and definitions point into them.
  std::map<std::tuple<std::string, std::string>, std::shared_ptr<const Snippet>, std::less<>> kept_sources_;
  ProgramId first_added_program_ = scene.programs.size();
  NameId first_added_name_ = scene.symbols.name_count();
  std::size_t text_bytes_ = 0, next_collection_ = 0;

  // What the back end knows of so far.
  std::size_t known_properties_ = 0, known_programs_ = 0, known_sprite_names_ = 0, known_watched_lists_ = 0;
  std::vector<bool> watched_, is_operand_;  // By name.
  CompileCosts earlier_costs_;
};

/// While the world is between two valid states.
class Engine::Busy {
 public:
  explicit Busy(Engine& engine) : engine_(engine) {
    engine.require_idle();
    engine.is_busy_ = true;
  }
  ~Busy() {
    // Work that was cut short, as by running out of memory, has left the sprites half changed.
    engine_.is_broken_ = std::uncaught_exceptions() > exceptions_;
    engine_.is_busy_ = false;
  }

 private:
  Engine& engine_;
  FloatMode mode_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace sparkjit
