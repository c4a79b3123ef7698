#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh test
cmake --preset release
cmake --build --preset release
ctest --preset release "$@"
