#include "controls.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace sparkjit::gpu {
namespace {

constexpr double notice_seconds = 4;
constexpr float zoom_per_notch = 1.25F, farthest_zoom = 1024;
constexpr ImGuiWindowFlags fixed_box = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                       ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav;
constexpr const char* help =
    "Space       pause\n"
    "Left Right  one step\n"
    "R           restart\n"
    "B           blur\n"
    "S           screenshot\n"
    "Wheel       zoom\n"
    "Right drag  pan\n"
    "0           reset the view\n"
    "H           hide this panel\n"
    "Esc         close";

template <typename... Arguments>
void text(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  ImGui::TextUnformatted(fmt::format(format, std::forward<Arguments>(arguments)...).c_str());
}

/// From 0 to twice the value in the file, or to both sides of a value that is not positive.
std::array<float, 2> slider_range(float start) {
  const float reach = start == 0 ? 1 : 2 * std::abs(start);
  return {start > 0 ? 0 : -reach, reach};
}

}  // namespace

void Controls::press(int key) {
  if (ImGui::GetIO().WantTextInput) return;
  switch (key) {
    case GLFW_KEY_SPACE: player_.paused = !player_.paused; break;
    case GLFW_KEY_LEFT: step_by(-1); break;
    case GLFW_KEY_RIGHT: step_by(1); break;
    case GLFW_KEY_R: player_.restart(); break;
    case GLFW_KEY_B: blur_ = !blur_; break;
    case GLFW_KEY_S: wants_screenshot = true; break;
    case GLFW_KEY_H: panel_ = !panel_; break;
    case GLFW_KEY_ESCAPE: wants_to_close = true; break;
    case GLFW_KEY_0:
      pan_ = {};
      zoom_ = 1;
      break;
    default: break;
  }
}

void Controls::step_by(int steps) {
  player_.seek(std::max<std::int64_t>(static_cast<std::int64_t>(player_.goal()) + steps, 0));
}

View Controls::view(std::array<std::uint32_t, 2> size) const {
  View result = player_.view(size);
  result.center = {result.center[0] + pan_[0], result.center[1] + pan_[1]};
  result.zoom *= zoom_;
  result.blur = blur_;
  return result;
}

void Controls::follow_pointer(std::array<std::uint32_t, 2> size) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) return;
  const auto place_at = [&](float x, float y) {
    return view(size).to_world({x * io.DisplayFramebufferScale.x, y * io.DisplayFramebufferScale.y});
  };
  // Both dragging and zooming keep hold of the place that was under the pointer.
  const bool dragging =
      ImGui::IsMouseDragging(ImGuiMouseButton_Right, 0) || ImGui::IsMouseDragging(ImGuiMouseButton_Middle, 0);
  const ImVec2 moved = dragging ? io.MouseDelta : ImVec2{};
  const auto held = place_at(io.MousePos.x - moved.x, io.MousePos.y - moved.y);
  zoom_ = std::clamp(zoom_ * std::pow(zoom_per_notch, io.MouseWheel), 1 / farthest_zoom, farthest_zoom);
  const auto now = place_at(io.MousePos.x, io.MousePos.y);
  pan_ = {pan_[0] + (held[0] - now[0]), pan_[1] + (held[1] - now[1])};
  player_.point(held, io.MouseDown[ImGuiMouseButton_Left]);
}

void Controls::announce(std::string line) {
  notice_ = std::move(line);
  notice_age_ = {};
}

void Controls::show(const DrawStatistics& drawn) {
  show_messages();
  if (!panel_) return;
  ImGui::SetNextWindowPos(ImGui::GetStyle().WindowPadding);
  ImGui::Begin("panel", nullptr, fixed_box);
  ImGui::PushItemWidth(ImGui::GetFontSize() * 12);
  show_transport();
  show_parameters();
  ImGui::Separator();
  show_statistics(drawn);
  ImGui::PopItemWidth();
  ImGui::End();
}

void Controls::show_transport() {
  if (ImGui::Button(player_.paused ? "Play ###pause" : "Pause###pause")) press(GLFW_KEY_SPACE);
  for (const auto& [label, key] :
       {std::pair{"<", GLFW_KEY_LEFT}, {">", GLFW_KEY_RIGHT}, {"Restart", GLFW_KEY_R}}) {
    ImGui::SameLine();
    if (ImGui::Button(label)) press(key);
  }
  ImGui::SameLine();
  ImGui::Checkbox("Blur", &blur_);

  const std::uint64_t first = 0, last = player_.length();
  std::uint64_t step = player_.goal();
  if (ImGui::SliderScalar("step", ImGuiDataType_U64, &step, &first, &last)) player_.seek(step);
  ImGui::SameLine();
  ImGui::TextDisabled(player_.is_busy() ? "..." : "(?)");
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", help);
}

void Controls::show_parameters() {
  const std::vector<Parameter> starts = player_.world().scene().parameters();
  std::vector<Parameter> present = player_.parameters();
  for (std::size_t index = 0; index < present.size(); ++index) {
    auto& [name, value] = present[index];
    if (name.starts_with("pointer-")) continue;
    const auto [low, high] = slider_range(starts[index].value);
    if (ImGui::SliderFloat(name.c_str(), &value, low, high, "%.4g")) player_.set_parameter(name, value);
  }
}

void Controls::show_statistics(const DrawStatistics& drawn) const {
  text("{:>9} sprites, {} draws", drawn.sprites, drawn.draws);
  text("{:>9.3f} ms a step", player_.step_seconds() * 1e3);
  text("{:>9.3f} ms to send {} kB", drawn.submit_seconds * 1e3, drawn.bytes_sent / 1000);
  text("{:>9.1f} pictures a second", ImGui::GetIO().Framerate);
}

void Controls::show_messages() const {
  std::string faults = player_.load_error();
  for (const Diagnostic& fault : player_.world().errors())
    faults += (faults.empty() ? "" : "\n") + fault.to_string();
  const bool has_notice = !notice_.empty() && notice_age_.seconds() < notice_seconds;
  if (faults.empty() && !has_notice) return;

  const ImVec2 margin = ImGui::GetStyle().WindowPadding, screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({margin.x, screen.y - margin.y}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSizeConstraints({0, 0}, {screen.x - 2 * margin.x, screen.y / 2});
  ImGui::PushStyleColor(ImGuiCol_WindowBg,
                        faults.empty() ? IM_COL32(24, 26, 33, 255) : IM_COL32(112, 16, 24, 255));
  ImGui::Begin("messages", nullptr, fixed_box & ~ImGuiWindowFlags_NoScrollbar);
  ImGui::PushTextWrapPos(std::max(screen.x - 5 * margin.x, 1.0F));
  if (has_notice) text("{}", notice_);
  if (!faults.empty()) text("{}", faults);
  ImGui::PopTextWrapPos();
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace sparkjit::gpu
