#!/usr/bin/env bash
# The run.sh of a GPU bundle.
# Usage: run.sh [test [LIT_ARGUMENTS] | bench [WORKLOADS] | bench-rebuilt [WORKLOADS] |
#               exec COMMAND]
set -euo pipefail
bundle=$(realpath "$(dirname "$0")")
architecture=$(<"$bundle/architecture")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
tar -I 'xz -T0' -xf "$bundle/runtime.tar.xz"
tar -xf "$bundle/tests.tar.xz"
export PATH=$scratch/runtime:$scratch/build/bin:$PATH
export LD_LIBRARY_PATH=$scratch/runtime:$scratch/build/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# libomptarget loads libhsa-runtime64.so by that name.
[[ $architecture != gfx* ]] || LD_LIBRARY_PATH+=:${ROCM_PATH:-/opt/rocm}/lib

case ${1:-test} in
test)
  python3 runtime/lit.py -sv --no-progress-bar -j 8 test/lit \
    --param phase=run --param "device=$architecture" "${@:2}"
  ;;
bench) python3 test/bench/compare.py ompxray build/gpu-bench --gpu "${@:2}" ;;
bench-rebuilt)
  python3 test/bench/compare_rebuilt.py ompxray build/gpu-bench/kernels{,-rebuilt} \
    --sanitizer "${@:2}"
  ;;
exec) "${@:2}" ;;
*)
  echo "unknown action '$1'; the actions are test, bench, bench-rebuilt, exec" >&2
  exit 2
  ;;
esac
