#!/usr/bin/env bash
# Makes an LLVM that only Debian unstable has usable as build/llvmMAJOR, and changes
# nothing outside build. Its packages need a newer glibc, so each version is unpacked
# with one of its own, which its compilers and the programs that they link then load.
# Usage: prepare-unstable-llvm.sh MAJOR...
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || {
  echo "usage: prepare-unstable-llvm.sh MAJOR..." >&2
  exit 2
}

# Only the libraries bring their dependencies, since the compilers use the system's
# headers and linker.
unpack() {
  local major=$1 root=$2
  TAR_OPTIONS='--exclude=libLLVM*.a --exclude=libMLIR*.a --exclude=libclang[A-Z]*.a' \
    scripts/unpack-debian.sh unstable amd64 "$root" {libomp5,libquadmath0,libgomp1}+ \
    {libclang-cpp,libmlir-,liboffload-}"$major+" {clang,clang-tools,flang,llvm}"-$major" \
    {llvm,libclang,libclang-common,libclang-rt,libflang,liboffload,libomp}"-$major-dev" \
    "llvm-$major-linker-tools"
}

relocate() {
  local major=$1 root=$2 file
  local prefix=$root/usr/lib/llvm-$major
  local loader=$prefix/lib/ld-linux-x86-64.so.2
  for file in "$root"/usr/lib/x86_64-linux-gnu/*.so.*; do
    [[ -e $prefix/lib/${file##*/} ]] || ln -sfr "$file" "$prefix/lib"
  done
  for file in "$prefix"/bin/{clang*,flang*,llvm-offload-binary}; do
    if [[ ! -L $file ]] && patchelf --print-interpreter "$file" &>/dev/null; then
      patchelf --set-interpreter "$loader" --force-rpath --set-rpath "$prefix/lib" "$file"
    fi
  done
  ln -sf clang "$prefix/bin/clang++-$major"
  # flang's library needs that glibc already at the link.
  mkdir -p "$prefix/glibc"
  echo "GROUP(\"$prefix/lib/libc.so.6\" libc_nonshared.a AS_NEEDED(\"$loader\"))" \
    >"$prefix/glibc/libc.so"
  ln -sfr "$prefix/lib/libm.so.6" "$prefix/glibc/libm.so"
  # clang and flang read this file unasked.
  printf -- '"-Wl,%s"\n' "--dynamic-linker=$loader" "-rpath,$prefix/lib" --disable-new-dtags \
    --allow-shlib-undefined >"$prefix/bin/x86_64-pc-linux-gnu.cfg"
  echo "\"-L$prefix/glibc\"" >>"$prefix/bin/x86_64-pc-linux-gnu.cfg"
  ln -sfnr "$prefix" "build/llvm$major"
}

scripts/install-packages.sh unstable
for major in "$@"; do
  [[ -e build/llvm$major ]] && continue
  echo "Preparing LLVM $major"
  unpack "$major" "$PWD/build/unstable/root$major"
  relocate "$major" "$PWD/build/unstable/root$major"
done
