#!/usr/bin/env bash
# Unpacks Debian 13's arm64 libraries as build/arm64/sysroot, and its qemu. Debian 12's
# libgomp loads no devices on arm64, and its qemu cannot reserve enough address space.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh aarch64
sysroot=$PWD/build/arm64/sysroot
[[ -e build/arm64/qemu/usr/bin/qemu-aarch64 ]] && exit 0

scripts/unpack-debian.sh trixie arm64 "$sysroot" {libstdc++-14,libdw,libfmt,libxxhash}-dev+ \
  {libomp5-19,libgomp1,libgfortran5}+ lib{omp,flang}-19-dev nlohmann-json3-dev libcli11-dev
ln -sfn usr/lib "$sysroot/lib"
find "$sysroot" -type l -lname '/*' | while read -r link; do
  ln -sfnr "$sysroot$(readlink "$link")" "$link"
done
TAR_OPTIONS='--exclude=qemu-[b-z]*' scripts/unpack-debian.sh trixie amd64 build/arm64/qemu qemu-user
# To a program, /proc/self/exe has qemu's date, and no source must look newer than that.
touch -d '10 years' build/arm64/qemu/usr/bin/qemu-aarch64
