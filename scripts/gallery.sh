#!/usr/bin/env bash
# Renders docs/images from the examples. It needs the release build and ffmpeg.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# still NAME STEP [OPTION...]: one picture, cut to 256 colours to keep the repository small.
still() {
  build/release/bin/sparkjit render "examples/$1.toml" --steps "$2" -o "$scratch/full.png" "${@:3}"
  ffmpeg -v error -y -i "$scratch/full.png" -compression_level 100 \
    -vf 'split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse=dither=sierra2_4a' "docs/images/$1.png"
}

# moving NAME FIRST-STEP LAST-STEP
moving() {
  build/release/bin/sparkjit render "examples/$1.toml" --from "$2" --steps "$3" -o "docs/images/$1.gif"
}

still fountain 400 --size 960x540
still spark-demo 80
du -h docs/images/*
