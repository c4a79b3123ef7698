#!/usr/bin/env bash
# Renders docs/images from the examples. It needs the release build, ffmpeg and Xvfb.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# keep NAME: files the last picture, cut to 256 colours to keep the repository small.
keep() {
  ffmpeg -v error -y -i "$scratch/full.png" -compression_level 100 \
    -vf 'split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse=dither=sierra2_4a' "docs/images/$1.png"
}

# still NAME STEP [OPTION...]
still() {
  build/release/bin/sparkjit render "examples/$1.toml" --steps "$2" -o "$scratch/full.png" "${@:3}"
  keep "$1"
}

# large NAME STEP: their gradients need more colours than a palette has.
large() {
  build/release/bin/sparkjit render "examples/large/$1.toml" --steps "$2" -o "$scratch/full.png"
  ffmpeg -v error -y -i "$scratch/full.png" -pix_fmt yuvj444p -q:v 3 "docs/images/$1.jpg"
}

# moving NAME FIRST-STEP LAST-STEP
moving() {
  build/release/bin/sparkjit render "examples/$1.toml" --from "$2" --steps "$3" -o "docs/images/$1.gif"
}

large galaxy 1
large attractor 30
still fountain 400 --size 960x540
still spark-demo 80
still arcade 290
still campfire 400
still comets 150
still shoal 420
still firework 270
still homing 200
still guardians 150
still boat 420
still leaves 330
still rain 120
still blur-comparison 21
moving blur-comparison 51 100

# The viewer, on a virtual screen, after a mistake is saved.
cp -r examples "$scratch"
xvfb-run -a -s '-screen 0 800x450x24' bash -s "$PWD" "$scratch/examples" <<'END'
cd "$2"
"$1/build/release/bin/sparkjit" view shoal.toml &
sleep 8
sed -i 's/(clamp/(clamb/' shoal.motion
sleep 2
ffmpeg -nostdin -v error -y -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 ../full.png
kill $!
END
keep viewer
du -h docs/images/*
