#!/usr/bin/env bash
# Installs the Debian packages that are missing.
#   packages.sh         what builds and runs the command
#   packages.sh test    that, and what builds and runs the tests and benchmarks
#   packages.sh ship    what the tests need, and what check-packages.sh does
#   packages.sh ci      all of that, and what the sanitizers and lint.sh need
set -euo pipefail

command_packages=(
  g++ cmake ninja-build pkg-config
  llvm-19-dev libtbb-dev libhwy-dev libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libfmt-dev libstb-dev
  libxxhash-dev libspng-dev zlib1g-dev
  libvulkan-dev mesa-vulkan-drivers glslang-tools libglfw3-dev libimgui-dev
)
test_packages=(
  libgtest-dev libgmock-dev libbenchmark-dev
  vulkan-validationlayers xvfb xauth xdotool x11-utils ffmpeg
  libsdl2-dev python3 locales
)
ship_packages=(
  git file dpkg-dev qemu-user g++-aarch64-linux-gnu
  libtbb-dev:arm64 libhwy-dev:arm64 libtomlplusplus-dev:arm64 libfmt-dev:arm64 libstb-dev:arm64
)
lint_packages=(clang-19 libclang-rt-19-dev clang-format-19 clang-tidy-19 shellcheck)

case "${1:-command}" in
  command) wanted=("${command_packages[@]}") ;;
  test) wanted=("${command_packages[@]}" "${test_packages[@]}") ;;
  ship) wanted=("${command_packages[@]}" "${test_packages[@]}" "${ship_packages[@]}") ;;
  ci) wanted=("${command_packages[@]}" "${test_packages[@]}" "${ship_packages[@]}" "${lint_packages[@]}") ;;
  *)
    echo "usage: $0 [command|test|ship|ci]" >&2
    exit 2
    ;;
esac

if ! command -v dpkg-query >/dev/null; then
  echo "This system has no dpkg, so nothing is installed. On Debian the packages are: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing these packages with apt-get: ${missing[*]}"
as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "There is no sudo here. Install them as root, then run this again." >&2
    exit 1
  fi
  as_root=(sudo)
fi
[[ ${missing[*]} != *:arm64* ]] || "${as_root[@]}" dpkg --add-architecture arm64
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
