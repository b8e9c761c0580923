#!/usr/bin/env bash
# Checks the format and style of all code. It needs the build of test.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.c' '*.cpp' '*.h' '*.hpp' '*.cu' '*.hip' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 /usr/bin/flake8 --max-line-length=100
scripts/check-layers.py build
/usr/bin/mypy --strict --cache-dir=build/mypy scripts test/bench
# These modules exist only inside gdb and Spack, and Debian has no stubs for them.
/usr/bin/mypy --strict --cache-dir=build/mypy --ignore-missing-imports \
  --allow-subclassing-any share/ompxray/ompxray-gdb.py packaging/spack_repo/*/packages/*/package.py

tidy() { xargs -0 -P "$(nproc)" -I {} clang-tidy-19 --quiet {} "$@" 2> >(grep -v 'warnings generated' >&2); }
# The build's own units, less the further copies of those that are built for each compiler.
run-clang-tidy-19 -quiet -p build -config-file=.clang-tidy -extra-arg=-UFMT_HEADER_ONLY \
  '^(?!.*((pass|plugin|outline)-2[0-9]|gcc-1[3-9]))' >build/tidy.log 2>&1 ||
  { grep -A 3 'error:' build/tidy.log; exit 1; }
files device/Checks.cpp | tidy -- -std=c++20 -ffreestanding -Wall -Wextra
# The GPU tests need CUDA's headers, so gpu-bundle.sh checks those.
files {examples,test/lit,test/bench}/'*.c'{,pp} ':!test/lit/gpu' ':!*/struct-sizes.cpp' \
  ':!*/hsa_double/*' ':!*/scalable-vectors.c' |
  tidy -- -fopenmp -Wall -Iinclude -Itest/lit/Inputs
files '*/struct-sizes.cpp' | tidy -- -std=c++20 -Wall -Iinclude -Isrc
files '*/scalable-vectors.c' | tidy -- -fopenmp -Wall --target=aarch64-linux-gnu -march=armv9-a -ffreestanding
files '*.hip' | tidy -- -x hip --cuda-host-only --rocm-path=/usr -nogpulib -Wall \
  -Wno-deprecated-declarations -Iinclude
echo "lint: all clean"
