#!/usr/bin/env bash
# Works `sparkjit view` with keys and a pointer, and reads the screen. Run it under Xvfb.
# shellcheck source=tests/gpu/common.sh
source "$(dirname "$0")/common.sh"
# GLFW 3.4 would try Wayland first.
unset WAYLAND_DISPLAY
export XDG_SESSION_TYPE=x11

# await EXPECTED COMMAND...: until the command prints that.
await() {
  local deadline=$((SECONDS + 30)) got
  until got=$("${@:2}" 2>/dev/null) && [[ $got == "$1" ]]; do
    ((SECONDS < deadline)) || fail "${*:2} gives '$got', expected '$1'; $(cat messages.txt)"
    sleep 0.05
  done
}

# With no window manager, the window lies at the screen's corner.
screen() { pixel "$1" "$2" -f x11grab -draw_mouse 0 -probesize 32 -framerate 1000 -i "$DISPLAY"; }
title() { xdotool getwindowname "$window"; }
await_step() { await "scene.toml, paused at step $1${2:-} - sparkjit" title; }

open_viewer() {
  "$sparkjit" view scene.toml --paused --validate --device "${DRAWN_BY:-0}" >messages.txt 2>&1 &
  viewer=$!
  window=$(timeout 30 xdotool search --sync --onlyvisible --name 'paused at step 0')
  xdotool windowfocus --sync "$window" mousemove 300 250
}

close_viewer() {
  xdotool key Escape
  wait "$viewer" || fail "the viewer ended with status $?"
  expect_equal "$(<messages.txt)" ""
}

write_image art.png 8x8 white
write_scene 'image = "art.png"'
open_viewer
await ffffff screen 100 200

# Stepping, seeking back, the blur switch and a screenshot, which leaves out the panel.
xdotool key Right Right Right Left
await_step 2
await 333333 screen 190 200
xdotool key b
await 000000 screen 190 200
xdotool key s
await ffffff pixel 150 200 -i scene-001.png
expect_equal "$(pixel 12 60 -i scene-001.png)" 000000
[[ $(screen 12 60) != 000000 ]] || fail "no panel"
xdotool key h
await 000000 screen 12 60

# Saving an image, a program, a broken scene and a mended one.
write_image art.png 8x8 red
await ff0000 screen 150 200
echo 'add xpos, 50' >move.mcp
await ff0000 screen 200 200
cp scene.toml good.toml
echo 'colour = 3' >>scene.toml
await_step 2 ", not reloaded"
await 701018 screen 11 280
xdotool key Right
await ff0000 screen 250 200
mv good.toml scene.toml
await_step 3

# Zooming about the pointer, panning, and going back.
xdotool mousemove 170 200 click 4
await ff0000 screen 270 200
xdotool mousedown 3 key s # The screenshot shows that the button has been seen, before the pointer moves.
await ff0000 pixel 270 200 -i scene-002.png
xdotool mousemove 170 100
await ff0000 screen 270 100
xdotool mouseup 3 key 0
await ff0000 screen 250 200

# Shrunk to nothing, hidden, and back at twice the size.
xdotool windowsize --sync "$window" 1 1 sleep 0.1 windowunmap --sync "$window" sleep 0.1
xdotool windowmap --sync "$window" windowsize --sync "$window" 800 600 windowfocus --sync "$window"
await ff0000 screen 506 406

# Playing, and starting again.
xdotool key space
await "scene.toml - sparkjit" title
await 000000 screen 506 406
xdotool key space r
await_step 0
close_viewer

# The pointer and a slider reach a program, and a click on the timeline seeks.
cat >scene.toml <<'END'
size = [400, 300]
params = { level = 0.5, pointer-x = 0, pointer-y = 0, pointer-down = 0 }
list = [{ name = "all" }]
[[sprite]]
lists = ["all"]
shape = "square"
motion = """(while true (set! xpos (param pointer-x)) (set! ypos (param pointer-y))
                        (set! green (param pointer-down)) (set! blue (param level)))"""
END
open_viewer
step_and_look() { xdotool key Right && screen 320 220; }
xdotool mousemove 320 220
await ff0080 step_and_look
xdotool mousedown 1
await ffff80 step_and_look
xdotool mouseup 1
await ff0080 step_and_look
xdotool mousemove 17 72 click 1
await ff0000 step_and_look
xdotool mousemove 17 49 click 1
await_step 0
close_viewer

# On a screen of twice the usual density, the window and the picture double.
write_scene 'image = "art.png"'
xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 192'
open_viewer
await ff0000 screen 206 406
close_viewer

# There a large scene shrinks to the screen, 1024 by 768, in its own shape and with room for a title bar.
for expected in 1920x1080:1024x576 300x600:336x672; do
  size=${expected%:*}
  echo "size = [${size/x/, }]" >scene.toml
  open_viewer
  expect_equal "$(xdotool getwindowgeometry "$window" | awk '/Geometry/ { print $2 }')" "${expected#*:}"
  close_viewer
done

timeout 30 "$sparkjit" view scene.toml --steps 5
