#!/usr/bin/env bash
# fuzz.sh [SECONDS [READER...]]: runs libFuzzer on each reader. The corpus, and any input that fails, stay
# in build/fuzz/corpus. It needs the packages clang-19 and libclang-rt-19-dev.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
readers=("${@:2}")
((${#readers[@]} > 0)) || readers=(assembly motion json scene world snapshot command)

cmake --preset fuzz
cmake --build --preset fuzz
for reader in "${readers[@]}"; do
  corpus=build/fuzz/corpus/$reader
  build/fuzz/bin/sparkjit_fuzz "$corpus" -artifact_prefix="$corpus/" -max_total_time="$seconds" -timeout=20 \
    -max_len=8192 -print_final_stats=1
done
