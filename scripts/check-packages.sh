#!/usr/bin/env bash
# Uses sparkjit as a game would, outside the checkout. It needs the release build and `packages.sh ship`.
#   check-packages.sh [deb] [fetch] [aarch64]    by default, all three
# The last two build with no optimisation, which is quicker and must give the same bits.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
release=$root/build/release
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CMAKE_GENERATOR=Ninja

fail() {
  echo "$*" >&2
  exit 1
}

quietly() { "$@" >log 2>&1 || fail "$(<log)"$'\n'"this failed: $*"; }

# check_command COMMAND FOUNTAIN: it draws what the release build draws.
check_command() {
  "$1" render "$2" --steps 60 --size 320x180 -o theirs.png
  "$release/bin/sparkjit" render "$root/examples/fountain.toml" --steps 60 --size 320x180 -o ours.png
  cmp theirs.png ours.png
}

check_minimal() { [[ $("$1" | wc -l) == 100 ]] || fail "$1 did not print 100 sparks"; }

# check_hashes FOLDER [EMULATOR]: the game's programs, which have no JIT, get the JIT's hashes.
check_hashes() {
  for program in "$1"/*.aot; do
    scene=game/examples/$(basename "$program" .aot).toml
    hash=$("${@:2}" "$program" "$scene" 100)
    [[ $("$release/bin/sparkjit" run "$scene" --steps 100) == *"\"hash\":\"$hash\""* ]] ||
      fail "$scene has another hash ahead of time: $hash"
  done
}

check_deb() {
  quietly cpack --config "$release/CPackConfig.cmake" -B package
  local deb=("$scratch"/package/*.deb) usr=$scratch/unpacked/usr
  dpkg-deb --field "${deb[0]}" Depends | tee depends
  for needed in libllvm19 libtbb12 libvulkan1 vulkan-icd; do grep -q $needed depends; done
  quietly apt-get install --simulate --no-install-recommends "${deb[0]}"

  dpkg-deb --extract "${deb[0]}" unpacked
  if grep -rlF "$root/" unpacked; then fail "these files name the checkout"; fi
  check_command "$usr/bin/sparkjit" "$usr/share/sparkjit/examples/fountain.toml"

  read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find "$usr" -name sparkjit.pc)") pkg-config --cflags --libs sparkjit)
  cc -std=c99 -pedantic-errors "$usr/share/sparkjit/examples/embedding/minimal.c" "${flags[@]}" -o minimal
  LD_LIBRARY_PATH=$(dirname "$(find "$usr" -name libsparkjit.so)") check_minimal ./minimal

  quietly cmake -S "$usr/share/sparkjit/examples/embedding" -B from-deb -DCMAKE_PREFIX_PATH="$usr"
  quietly cmake --build from-deb
  check_minimal from-deb/minimal
  cp from-deb/ahead_of_time from-deb/fountain.aot
  check_hashes from-deb
}

check_fetch() {
  mkdir upstream
  tar -C "$root" --exclude=./build --exclude=./.git -c . | tar -C upstream -x
  git -C upstream init -q -b main
  git -C upstream add .
  git -C upstream -c user.name=check -c user.email= commit -qm "The working tree"

  local build=from-git command=from-git/_deps/sparkjit-build/bin/sparkjit
  # A game's own flags must not reach the results.
  quietly cmake -S game -B $build -DSPARKJIT_URL="file://$scratch/upstream" -DCMAKE_CXX_FLAGS=-ffast-math
  quietly cmake --build $build
  check_command $command game/examples/fountain.toml
  check_minimal $build/minimal
  check_hashes $build

  quietly cmake $build -DSPARKJIT_JIT=OFF -DSPARKJIT_RENDERER=OFF
  quietly cmake --build $build --target sparkjit_command
  if ldd $command | grep -iE 'llvm|vulkan|glfw'; then fail "these were switched off"; fi
  quietly $command run game/examples/mixed.toml --steps 5
  [[ $($command run game/examples/mixed.toml --steps 5 --backend compiled 2>&1) == *"has no JIT"* ]] || fail "it does not say that it has no JIT"
  check_command $command game/examples/fountain.toml
  [[ $($command view game/examples/mixed.toml 2>&1) == *"has no viewer"* ]] || fail "nor that it has no viewer"
}

check_aarch64() {
  local toolchain=$root/cmake/aarch64-linux-gnu.cmake
  quietly cmake -S "$root" -B arm --toolchain "$toolchain" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DSPARKJIT_JIT=OFF -DSPARKJIT_RENDERER=OFF -DSPARKJIT_CLI=OFF
  quietly cmake --build arm
  quietly cmake --install arm --prefix arm-installed
  quietly cmake -S game -B arm-game --toolchain "$toolchain" -DCMAKE_PREFIX_PATH="$scratch/arm-installed" \
    -DSPARKJIT_HOST_COMMAND="$release/bin/sparkjit" -DSCENES="$(basename -s .toml game/examples/*.toml | paste -sd';')"
  quietly cmake --build arm-game
  check_hashes arm-game qemu-aarch64
}

mkdir game
cp -r "$root"/{examples,tests/packages/CMakeLists.txt} game
cp "$root/tests/embedding/mixed.toml" game/examples
(($# > 0)) || set -- deb fetch aarch64
for check; do
  SECONDS=0
  "check_$check"
  echo "$check: passed in $SECONDS s"
done
