// Prints the nanoseconds that one native CUDA launch takes.
#include <chrono>
#include <cstdio>
#include <string>

__global__ void add(double *sum, const double *left, const double *right) {
  *sum = *left + *right;
}

template <class Body> __global__ void apply(Body body) { body(); }

template <class Launch> static void report(Launch launch) {
  constexpr int Count = 50000;
  launch();
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < Count; step++)
    launch();
  cudaDeviceSynchronize();
  const std::chrono::duration<double, std::nano> taken =
      std::chrono::steady_clock::now() - start;
  std::printf("%f\n", taken.count() / Count);
}

int main(int count, char **words) {
  if (count == 1)
    return std::puts("cuda cuda-lambda") < 0;
  double *sum{}, *left{}, *right{};
  for (double **array : {&sum, &left, &right})
    cudaMalloc(array, 4096);
  const auto body = [=] __device__() { *sum = *left + *right; };
  if (std::string(words[1]) == "cuda")
    report([=] { add<<<1, 1>>>(sum, left, right); });
  else
    report([=] { apply<<<1, 1>>>(body); });
}
