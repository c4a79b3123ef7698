#include <deque>
#include <future>

#include "command_feed.hpp"
#include "commands.hpp"
#include "interrupt.hpp"
#include "picture_files.hpp"
#include "picture_options.hpp"
#include "progress_bar.hpp"
#include "sparkjit/inspect.hpp"
#include "video.hpp"

namespace sparkjit::cli {
namespace {

struct RenderArguments {
  std::string scene, output, load, commands;
  std::uint64_t steps = 0, every = 1;
  std::optional<std::uint64_t> from;
  std::array<std::uint32_t, 2> size{};
  bool no_blur = false;
  WorldOptions world;
  DeviceOptions device;
};

/// Pictures that wait to be encoded may take this much memory, or else wait one at a time.
constexpr std::size_t most_waiting_bytes = std::size_t{256} << 20;

class Render {
 public:
  Render(const RenderArguments& arguments, std::uint64_t first)
      : arguments_(arguments),
        first_(first),
        world_(start_world(Scene::load(arguments.scene), arguments.load, arguments.world)),
        steps_before_(world_.statistics().steps),
        inputs_(world_.scene().files()) {
    if (!arguments.load.empty()) inputs_.emplace_back(arguments.load);
    if (arguments.commands.empty()) return;
    inputs_.push_back(CommandFeed::file_of(arguments.commands));
    feed_.emplace(arguments.commands, steps_before_);
  }

  /// Each is encoded on a thread of its own while the next are drawn, and they are written in order.
  void to_pngs(const NamePattern& pattern) {
    // A bad path is better found before the steps than after.
    check_not_input(pattern.name(steps_before_ + first_), inputs_);
    check_writable(pattern.name(steps_before_ + first_));
    std::deque<std::pair<std::string, std::shared_future<std::string>>> waiting;
    const auto write_all_but = [&](std::size_t kept) {
      for (; waiting.size() > kept; waiting.pop_front()) {
        check_not_input(waiting.front().first, inputs_);
        const PendingFile file(waiting.front().first, PendingFile::Leftovers::keep);
        file.write(waiting.front().second.get());
        file.commit();
      }
    };
    const std::size_t threads =
        arguments_.world.threads > 0 ? arguments_.world.threads : system_info().threads;
    const auto add = [&](Image picture, std::uint64_t step) {
      write_all_but(std::min(threads - 1, most_waiting_bytes / picture.rgba.size()));
      waiting.emplace_back(pattern.name(step),
                           std::async(std::launch::async, encode_png, std::move(picture)));
    };
    try {
      draw_steps(add);
    } catch (...) {
      write_all_but(0);  // What was drawn before an interrupt or a fault is kept.
      throw;
    }
    write_all_but(0);
  }

  void to_video(VideoKind kind) {
    check_not_input(arguments_.output, inputs_);
    const double rate = world_.stage().rate / static_cast<double>(arguments_.every);
    Video video(arguments_.output, kind, View::of(world_, arguments_.size).size, rate);
    std::future<void> adding;
    draw_steps([&](Image picture, std::uint64_t /*step*/) {
      if (adding.valid()) adding.get();
      adding = std::async(std::launch::async, &Video::add, &video, std::move(picture));
    });
    adding.get();
    video.finish();
  }

  void report_faults() const {
    throw_run_errors(world_, feed_ ? feed_->faults() : std::vector<Diagnostic>());
  }

 private:
  void draw_steps(const std::function<void(Image, std::uint64_t step)>& keep) {
    Renderer renderer(world_.stage(), like_world(arguments_.device, arguments_.world));
    ProgressBar progress(std::max<std::uint64_t>(arguments_.steps, 1));
    if (feed_ && arguments_.steps == 0) feed_->run_due(world_, steps_before_);
    for (std::uint64_t made = 0; made <= arguments_.steps; ++made) {
      InterruptGuard::throw_if_interrupted();
      progress.show(made);
      const bool is_drawn = made >= first_ && (made - first_) % arguments_.every == 0;
      if (is_drawn) {
        View view = View::of(world_, arguments_.size);
        view.blur = !arguments_.no_blur;
        renderer.draw(world_, view);
      }
      if (made < arguments_.steps) {  // While a device draws.
        if (feed_) feed_->run_due(world_, steps_before_ + made + 1);
        world_.step();
      }
      if (is_drawn) keep(renderer.picture(), steps_before_ + made);
    }
  }

  const RenderArguments& arguments_;
  std::uint64_t first_;
  World world_;
  std::uint64_t steps_before_;
  std::vector<std::filesystem::path> inputs_;
  std::optional<CommandFeed> feed_;
};

void render(const RenderArguments& arguments) {
  const std::string extension = CLI::detail::to_lower(std::filesystem::path(arguments.output).extension());
  const std::optional<VideoKind> kind = video_kind(extension);
  if (!kind && extension != ".png") {
    throw CLI::ValidationError("--output", "the name must end in .png, .mp4, .webm or .gif");
  }
  if (kind && arguments.device.depth != 8)
    throw CLI::ValidationError("--depth", "only a PNG can have 16 bits");
  if (CLI::detail::to_lower(arguments.device.device) == "cpu" &&
      (arguments.device.on_validation || arguments.device.compute == ComputePass::always))
    throw CLI::ValidationError("--device", "--validate and --compute always need a Vulkan device, not cpu");
  const NamePattern pattern(arguments.output);
  const bool takes_many = kind || pattern.is_numbered();
  const std::uint64_t first =
      arguments.from.value_or(takes_many ? std::min(arguments.every, arguments.steps) : arguments.steps);
  if (first > arguments.steps) throw CLI::ValidationError("--from", "it must not be past --steps");
  if ((first < arguments.steps || arguments.every > 1) && !takes_many) {
    throw CLI::ValidationError(first < arguments.steps ? "--from" : "--every",
                               "several pictures need a numbered name, such as f-%04d.png, or a video");
  }

  Render job(arguments, first);
  const InterruptGuard guard;
  kind ? job.to_video(*kind) : job.to_pngs(pattern);
  job.report_faults();
}

}  // namespace

void add_render_command(CLI::App& app) {
  const auto arguments = std::make_shared<RenderArguments>();
  CLI::App& command =
      *app.add_subcommand("render", "Draw a scene to PNG pictures or a video, with no display");
  command.add_option("scene", arguments->scene, "Scene file")->required();
  command.add_option("--steps", arguments->steps, "Last step to draw; with --load, further steps")
      ->required()
      ->transform(whole_number());
  command.add_option("-o,--output", arguments->output, "out.png, f-%04d.png, out.mp4, out.webm or out.gif")
      ->required();
  command
      .add_option("--from", arguments->from, "First step of a sequence or video (default: N, for --every N)")
      ->transform(whole_number());
  command.add_option("--every", arguments->every, "Steps from one picture to the next (default: 1)")
      ->transform(whole_number(1));
  add_choice<std::uint32_t>(command, "--depth", arguments->device.depth, {{"8", 8}, {"16", 16}},
                            "Bits for each part of a PNG's pixels (default: 8)");
  command.add_flag("--no-blur", arguments->no_blur, "Draw every list without its blur");
  add_picture_options(command, arguments->size, arguments->device);
  add_world_options(command, arguments->world);
  add_input_options(command, arguments->load, arguments->commands);
  command.callback([arguments] { render(*arguments); });
}

}  // namespace sparkjit::cli
