// The CUDA half of a mixed program.
__global__ void scale(double *values, double by) { values[threadIdx.x] *= by; }

extern "C" int scaleOnGpu(double *values, int count, double by) {
  scale<<<1, count>>>(values, by);
  return cudaDeviceSynchronize();
}
