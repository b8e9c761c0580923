// Contexts that come and go, many threads and streams, and stream capture.
// REQUIRES: nvidia
// RUN: %nvcc %s -lcuda -o %t
// RUN: timeout 120 %ompxray %t 2>&1 | FileCheck %s --implicit-check-not=ompxray
// CHECK: ompxray: no errors or warnings in 2448 launches
#include <cuda.h>

#include <cassert>
#include <thread>
#include <vector>

__global__ void count(int *total) { atomicAdd(total, 1); }

static void work(CUcontext context) {
  cuCtxSetCurrent(context);
  cudaStream_t stream{};
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  int *total{}, *scratch{}, result = 0;
  cudaMallocAsync(&total, sizeof *total, stream);
  cudaMemsetAsync(total, 0, sizeof *total, stream);
  for (int step = 0; step < 100; step++)
    count<<<1, 1, 0, stream>>>(total);

  cudaGraph_t graph{};
  cudaGraphExec_t runnable{};
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
  cudaMallocAsync(&scratch, sizeof *scratch, stream);
  count<<<1, 1, 0, stream>>>(scratch);
  count<<<1, 1, 0, stream>>>(total);
  cudaFreeAsync(scratch, stream);
  assert(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphLaunch(runnable, stream);
  cudaMemcpyAsync(&result, total, sizeof result, cudaMemcpyDefault, stream);
  cudaFreeAsync(total, stream);
  assert(cudaStreamSynchronize(stream) == cudaSuccess && result == 101);
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
}

int main() {
  cuInit(0);
  for (int round = 0; round < 3; round++) {
    CUcontext contexts[2];
    for (CUcontext &context : contexts)
      cuCtxCreate(&context, 0, 0);
    std::vector<std::thread> threads(8);
    for (int index = 0; index < 8; index++)
      threads[index] = std::thread(work, contexts[index % 2]);
    for (std::thread &thread : threads)
      thread.join();
    for (CUcontext context : contexts)
      cuCtxDestroy(context);
  }
}
