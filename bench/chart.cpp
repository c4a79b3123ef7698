#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results.hpp"

namespace sparkjit::bench {
namespace {

constexpr int chart_width = 820, margin = 20, plot_left = 200, plot_width = 480, plot_top = 92;
constexpr int bar_pitch = 18, bar_height = 14, group_gap = 14;
constexpr auto ink = "#1f2328", faint_ink = "#59636e", grid = "#e1e5ea", accent = "#e8590c",
               neutral = "#9aa5b1";

/// Keeps a label clear of the grid line behind it.
constexpr auto halo = "stroke='#ffffff' stroke-width='4' paint-order='stroke'";

struct Bar {
  std::string workload;  ///< Only on the first bar of a group.
  std::string contender;
  double speed, nanoseconds;
};

std::vector<Bar> bars_of(const std::vector<Headline>& headlines) {
  std::vector<Bar> bars;
  for (const Headline& headline : headlines) {
    std::string label = headline.workload;
    const auto add = [&](const char* contender) {
      const auto speed = headline.speed(contender, column::fastest_peer);
      if (!speed) return;
      bars.push_back({label, contender, *speed, *headline.update_nanoseconds(contender)});
      label.clear();
    };
    add(column::jit);
    std::ranges::for_each(column::peers, add);
  }
  return bars;
}

std::string text(double x, int y, const std::string& content, const char* color, const char* style = "") {
  return fmt::format("<text x='{:.1f}' y='{}' fill='{}' {}>{}</text>\n", x, y, color, style, content);
}

std::string draw_bar(const Bar& bar, int y, double unit) {
  const bool is_jit = bar.contender == column::jit;
  const char* color = is_jit ? ink : faint_ink;
  const int baseline = y + bar_height - 3;
  const double length = bar.speed * unit;
  return (bar.workload.empty() ? "" : text(margin, baseline, bar.workload, ink, "font-weight='bold'")) +
         text(plot_left - 8, baseline, is_jit ? "sparkjit" : bar.contender, color, "text-anchor='end'") +
         fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='{}' fill='{}'/>\n", plot_left, y, length,
                     bar_height, is_jit ? accent : neutral) +
         text(plot_left + length + 6, baseline, fmt::format("{:.2f}×", bar.speed), color, halo) +
         text(chart_width - margin, baseline, fmt::format("{:.2f} ns", bar.nanoseconds), color,
              "text-anchor='end'");
}

std::string draw_grid(int ticks, double unit, int bottom) {
  std::string svg;
  for (int tick = 0; tick <= ticks; tick += 1 + ticks / 10) {
    const double x = plot_left + tick * unit;
    svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='{}'/>\n", x, plot_top, bottom,
                       tick == 1 ? neutral : grid);
    svg += text(x, plot_top - 6, fmt::format("{}×", tick), faint_ink, "text-anchor='middle'");
  }
  return svg + text(chart_width - margin, plot_top - 6, "one update", faint_ink, "text-anchor='end'");
}

}  // namespace

std::string chart(const std::vector<Headline>& headlines, const std::string& machine) {
  const std::vector<Bar> bars = bars_of(headlines);
  int ticks = 2;
  for (const Bar& bar : bars) ticks = std::max(ticks, static_cast<int>(std::ceil(bar.speed)));
  const double unit = static_cast<double>(plot_width) / ticks;

  std::string drawn;
  int y = plot_top - group_gap / 2;
  for (const Bar& bar : bars) {
    if (!bar.workload.empty()) y += group_gap;
    drawn += draw_bar(bar, y, unit);
    y += bar_pitch;
  }
  return fmt::format(
             "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
             "font-family='sans-serif' font-size='12'>\n<rect width='{0}' height='{1}' fill='#ffffff'/>\n",
             chart_width, y + margin) +
         text(margin, 32, "Speed over the fastest peer, on one thread", ink,
              "font-size='17' font-weight='bold'") +
         text(margin, 52, "Geometric mean of 100 thousand and 1 million sprites. " + machine, faint_ink) +
         draw_grid(ticks, unit, y) + drawn + "</svg>\n";
}

}  // namespace sparkjit::bench
