#!/usr/bin/env bash
# Installs what is missing, builds the command and shows the fountain: in a window where there is a
# display, else as a PNG.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh
if [[ ! -f build/release/build.ninja ]]; then
  # The tests and benchmarks need more packages. The next `cmake --preset release` switches them on again.
  cmake --preset release -DSPARKJIT_TESTS=OFF -DSPARKJIT_BENCHMARKS=OFF
fi
cmake --build --preset release --target sparkjit_command

# Debian 12's GLFW speaks only X11, so a Wayland display may still give no window.
if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]] && build/release/bin/sparkjit view examples/fountain.toml; then
  exit
fi
build/release/bin/sparkjit render examples/fountain.toml --steps 400 -o build/fountain.png
echo "There is no window, so the fountain is in a picture:"
echo "$PWD/build/fountain.png"
