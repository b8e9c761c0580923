// With NVIDIA's device runtime in the file, kernels and checks get limits of
// registers, and the runtime's own state brings no tokens. Nothing here runs.
// REQUIRES: cpu, llvm19, !emulated
// RUN: mkdir -p %t.cuda/bin %t.cuda/include %t.cuda/lib %t.cuda/nvvm/libdevice
// RUN: %clang --target=nvptx64-nvidia-cuda -march=sm_80 -emit-llvm -c -x c /dev/null -o %t.cuda/nvvm/libdevice/libdevice.10.bc
// DEFINE: %{ptx} = %rebuild %clang -O3 -fopenmp --offload-arch=sm_80 --cuda-path=%t.cuda -Wno-unknown-cuda-version \
// DEFINE:   -nogpuinc --ptxas-path=%S/../Inputs/ptxas-double.sh -Xclang -llvm-verify-each -c %s -o %t.o
// RUN: %{ptx} | FileCheck %s
// CHECK: .entry ompxray_register_limit
// CHECK: .maxnreg 32
// CHECK: .entry __omp_offloading_{{.*}}_sum_l
// CHECK-NOT: .entry
// CHECK: .maxnreg 64
// CHECK-NOT: mov.u64 {{.*}}TeamState

// ptxas would refuse them beside the user's own.
// RUN: %{ptx} -Xcuda-ptxas -maxrregcount=48 -Wno-unused-command-line-argument | FileCheck %s --check-prefix=NONE

// The optimizer drops parameters of a runtime that recurses, and it is called
// through a pointer.
// RUN: %{ptx} -DNESTED | FileCheck %s --check-prefix=NONE
// NONE-NOT: .maxnreg 64
// NONE: __ompxray_check
// NONE-NOT: .maxnreg 64
float sum(const float *data, int count, int threads) {
  float total = 0;
#pragma omp target teams distribute parallel for num_threads(threads)          \
    reduction(+ : total) map(to : data[0 : count])
  for (int i = 0; i < count; i++) {
    float part = data[i];
#ifdef NESTED
#pragma omp parallel for simd reduction(+ : part)
    for (int j = 0; j < count; j++)
      part += data[j];
#endif
    total += part;
  }
  return total;
}
