#include "state_json.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "output.hpp"

namespace sparkjit::cli {
namespace {

/// A state can be gigabytes, so it is written as it is made and not built as a JSON tree.
class Line {
 public:
  void add(std::string_view text) { buffer_.append(text); }

  void add_key(const std::string& key) {
    separate();
    add(as_json(key));
    add(":");
  }

  void add_row(const SpriteState& sprite) {
    add("[");
    for (const double value : {sprite.xpos, sprite.ypos, sprite.xvel, sprite.yvel}) {
      if (!sprite.holds_floats) {
        fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{},"), static_cast<std::int32_t>(value));
      } else if (std::isfinite(value)) {
        fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{},"), static_cast<float>(value));
      } else {
        add("null,");
      }
    }
    fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{},{}]"), sprite.frame, sprite.tick);
  }

  void separate() {
    const char last = buffer_[buffer_.size() - 1];
    if (buffer_.size() > 1 << 16) flush();
    if (last != '[' && last != '{') add(",");
  }

  void flush() {
    print({buffer_.data(), buffer_.size()});
    buffer_.clear();
  }

 private:
  fmt::memory_buffer buffer_;
};

}  // namespace

std::string as_json(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void print_state(const World& world) {
  Line line;
  line.add(fmt::format(R"({{"step":{},"lists":{{)", world.statistics().steps));
  const std::vector<ListStyle>& lists = world.scene().stage().lists;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    line.add_key(lists[list].name);
    line.add("[");
    world.visit(list, [&](const BlockView& block) {
      for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
        if (!block.is_live(lane)) continue;
        line.separate();
        line.add_row(SpriteState::from(block, lane));
      }
    });
    line.add("]");
  }
  line.add(R"(},"sprites":{)");
  for (const auto& [name, state] : world.named_sprites()) {
    line.add_key(name);
    line.add_row(state);
  }
  line.add("}}\n");
  line.flush();
}

void print_events(World& world) {
  const auto number = [](float value) { return std::isfinite(value) ? fmt::format("{}", value) : "null"; };
  std::string lines;
  for (const Event& event : world.take_events()) {
    std::string payload = "null";
    if (const auto* flag = std::get_if<bool>(&event.payload)) payload = fmt::format("{}", *flag);
    if (const auto* value = std::get_if<float>(&event.payload)) payload = number(*value);
    if (const auto* name = std::get_if<std::string>(&event.payload)) payload = as_json(*name);
    if (const auto* parts = std::get_if<Vector>(&event.payload))
      payload = fmt::format("[{},{},{}]", number((*parts)[0]), number((*parts)[1]), number((*parts)[2]));
    lines += fmt::format(R"({{"step":{},"event":{},"payload":{},"position":[{},{}]{}}})"
                         "\n",
                         world.statistics().steps, as_json(event.name), payload, number(event.xpos),
                         number(event.ypos),
                         event.instance == InstanceId{}
                             ? ""
                             : fmt::format(R"(,"instance":{})", static_cast<std::uint64_t>(event.instance)));
  }
  print(lines);
}

void print_summary(const World& world, double step_seconds) {
  const Statistics totals = world.statistics();
  const nlohmann::ordered_json summary{{"steps", totals.steps},
                                       {"live", totals.live},
                                       {"updates", totals.updates},
                                       {"step_seconds", step_seconds},
                                       {"compile_seconds", totals.compile_seconds},
                                       {"hash", fmt::format("{:016x}", world.hash())}};
  print(summary.dump() + "\n");
}

}  // namespace sparkjit::cli
