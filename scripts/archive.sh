#!/usr/bin/env bash
# Builds FOLDER/ompxray-VERSION-PROCESSOR.tar.xz, which works wherever it is unpacked, and
# needs only glibc 2.28. All that it is built from comes from conda-forge, so it needs
# micromamba and no root. Each LLVM gets a pass, which serves any build of that release.
# Usage: archive.sh [FOLDER [LLVM_MAJOR...]]
set -euo pipefail
sources=$(realpath "$(dirname "$0")/..")
work=$(realpath -m "${1:-$sources/build/archive}")
majors=("${@:2}")
((${#majors[@]})) || majors=(19 20 21 22)
processor=$(uname -m)
platform=linux-${processor/x86_64/64}
if ! command -v micromamba >/dev/null; then
  echo "archive.sh needs micromamba, from conda-forge" >&2
  exit 2
fi

create() { [[ -d $1/conda-meta ]] || micromamba create -q -y -c conda-forge -p "$@"; }
create "$work/tools" "gxx_$platform=14" "sysroot_$platform=2.28" cmake ninja pkg-config help2man \
  patchelf fmt cli11 nlohmann_json xxhash elfutils zlib zstd-static bzip2 liblzma-static
llvms=()
for major in "${majors[@]}"; do
  create "$work/llvm$major" {llvmdev,clangdev}"=$major"
  llvms+=("$work/llvm$major")
done

PATH=$work/tools/bin:$PATH
join() { local IFS=';' && echo "$*"; }
cmake -S "$sources" -B "$work/build" -G Ninja -DOMPXRAY_SELF_CONTAINED=ON -DOMPXRAY_GCC_COMPILERS= \
  "-DCMAKE_C_COMPILER=$processor-conda-linux-gnu-gcc" "-DCMAKE_CXX_COMPILER=$processor-conda-linux-gnu-g++" \
  "-DCMAKE_PREFIX_PATH=$(join "$work/tools" "${llvms[@]}")" "-DOMPXRAY_LLVM_MAJORS=$(join "${majors[@]}")"
cmake --build "$work/build"

cd "$work"
name=ompxray-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)-$processor
rm -rf "$name"
cmake --install build --prefix "$name" >/dev/null
# Nothing may point to this machine.
find "$name" -type l -lname '/*' -delete
find "$name"/{bin,lib} -type f \( -name '*.so*' -o -name 'ompxray*' -executable \) \
  -exec patchelf --remove-rpath {} +
cp "$sources/cmake/archive-notices.txt" "$name/share/doc/ompxray/NOTICES"
tar -I 'xz -T0 -3' -cf "$name.tar.xz" --owner=0 --group=0 "$name"
echo "$work/$name.tar.xz"
