#!/usr/bin/env bash
# Runs a compiler for an AMD GPU, and again for the CPU device. The second run makes
# OUTPUT.twin, from the twins of its inputs, and the test double of HSA runs its kernels.
# Usage: compile.sh CPU_TRIPLE CPU_RUNTIME_FOR_FLANG COMPILER ARGUMENTS...
set -euo pipefail
twin=() previous=
for word in "${@:3}"; do
  case $word in
  --offload-arch=gfx*) twin+=("-fopenmp-targets=$1") ;;
  --rocm-*) ;;
  *) if [[ $previous == -o || -e $word.twin ]]; then twin+=("$word.twin"); else twin+=("$word"); fi ;;
  esac
  previous=$word
done
[[ $3 != flang* ]] || twin+=("-Wl,--device-linker=$2")
"${@:3}"
exec "${twin[@]}"
