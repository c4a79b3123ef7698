#!/usr/bin/env bash
# Builds and runs the benchmark: Markdown tables on standard output, a chart in build/release/.
#
#   scripts/bench.sh                            everything, in a few minutes
#   scripts/bench.sh --quick                    100 thousand and 1 million sprites
#   scripts/bench.sh --avx2 --quick             the JIT and the peers on AVX2; must come first
#   scripts/bench.sh -w embers -s 1M -c jit,c++ one workload, one size, two contenders
#   scripts/bench.sh --scene my.toml            a step of your scene, on the JIT and the interpreter
#   scripts/bench.sh --costs                    peak memory and compile times
#   scripts/bench.sh --help                     every option
#
# ISPC takes part if `ispc` is on PATH when the build is configured, and LuaJIT if its library is installed.
set -euo pipefail

isa=native
if [[ ${1:-} == --avx2 ]]; then
  isa=avx2
  shift
fi

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/release
"$root/scripts/packages.sh" test >&2
cmake -S "$root" --preset release >&2
cmake --build "$build" --target "bench-$isa" >&2
exec "$build/bin/bench-$isa" --chart "$build/bench-$isa.svg" "$@"
