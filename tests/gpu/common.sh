# shellcheck shell=bash
# Sourced by the tests of the command, whose path is their first argument. They run in an empty folder.
set -euo pipefail

# shellcheck disable=SC2034
sparkjit=$(realpath "$1")
folder=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }

# pixel X Y FFMPEG-INPUT...: prints rrggbb.
pixel() {
  ffmpeg -v error "${@:3}" -frames:v 1 -vf "format=rgb24,crop=1:1:$1:$2" -f rawvideo - | od -An -tx1 | tr -d ' '
}

# A white square that starts at (100, 200) and moves 25 pixels a step, with its program in a file.
write_scene() {
  echo 'add xpos, 25' >move.mcp
  cat >scene.toml <<END
size = [400, 300]
list = [{ name = "all", blur = "followers" }]
[[sprite]]
lists = ["all"]
xpos = 100
ypos = 200
file = "move.mcp"
${1:-shape = 'square'}
END
}

# write_image FILE SIZE COLOUR
write_image() { ffmpeg -v error -y -f lavfi -i "color=$3:$2,format=rgb24" -frames:v 1 "$1"; }
