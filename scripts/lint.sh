#!/usr/bin/env bash
# Checks the format of all code, and runs the linters. It needs the release build, `packages.sh ci`,
# and micromamba, since Debian 12 has no ruff.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format-19 --dry-run --Werror
shellcheck .ci/run scripts/*.sh

python_tools=build/python-tools
[[ -x $python_tools/bin/mypy ]] || micromamba create -y -q -p "$PWD/$python_tools" -c conda-forge ruff mypy
mapfile -t python_files < <(git ls-files '*.py')
$python_tools/bin/ruff check --no-cache "${python_files[@]}"
$python_tools/bin/ruff format --no-cache --check "${python_files[@]}"
$python_tools/bin/mypy --strict --cache-dir build/mypy "${python_files[@]}"

# The build has options that only GCC uses.
run-clang-tidy-19 -quiet -extra-arg=-Qunused-arguments -p build/release
