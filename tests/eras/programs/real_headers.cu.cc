// Kernels over the CUDA templates in TensorFlow's own wheel: its grid ranges, warp shuffles and
// atomics, and its Eigen. With a GPU it prints "85344000 85344000 85344000 1000".
#define EIGEN_USE_GPU
#include <cstdio>

#include "tensorflow/core/util/gpu_kernel_helper.h"
#include "third_party/cub/block/block_scan.cuh"

namespace tensorflow {

__global__ void SumByWarps(int count, const float* values, double* sum, Eigen::half* warps) {
  for (int i : CudaGridRangeX(count)) {
    float value = ldg(values + i);
    for (int step = 16; step; step /= 2) value += CudaShuffleXorSync(kCudaWarpAll, value, step);
    if (i % 32 == 0) CudaAtomicAdd(sum, static_cast<double>(value));
    if (i % 64 == 0) CudaAtomicAdd(warps, Eigen::half(1));
  }
}

// One thread for each column.
__global__ void SumByScan(int rows, const float* values, int* sum) {
  using Scan = cub::BlockScan<int, 64>;
  __shared__ typename Scan::TempStorage storage;
  int column = 0;
  for (int row = 0; row < rows; ++row) column += values[row * 64 + threadIdx.x];
  Scan(storage).InclusiveSum(column, column);
  if (threadIdx.x == 63) *sum = column;
}

}  // namespace tensorflow

int main() {
  constexpr int kRows = 1000, kCount = kRows * 64;
  struct Memory {
    double by_warps;
    Eigen::half warps;
    int by_scan;
    alignas(16) float values[kCount];
    alignas(16) float columns[64];
  }* memory = nullptr;
  if (cudaMallocHost(&memory, sizeof *memory) != cudaSuccess) return std::puts("no GPU") < 0;
  memory->by_warps = 0;
  memory->warps = Eigen::half(0);
  for (int i = 0; i < kCount; ++i) memory->values[i] = i % 64;

  Eigen::GpuStreamDevice stream;
  const Eigen::GpuDevice device(&stream);
  Eigen::TensorMap<Eigen::Tensor<float, 2, Eigen::RowMajor>> table(memory->values, kRows, 64);
  Eigen::TensorMap<Eigen::Tensor<float, 1, Eigen::RowMajor>> columns(memory->columns, 64);
  table.device(device) = table.square();
  columns.device(device) = table.sum(Eigen::array<int, 1>{{0}});
  tensorflow::SumByWarps<<<50, 256>>>(kCount, memory->values, &memory->by_warps, &memory->warps);
  tensorflow::SumByScan<<<1, 64>>>(kRows, memory->values, &memory->by_scan);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 1;
  double by_eigen = 0;
  for (float column : memory->columns) by_eigen += column;
  std::printf("%.0f %d %.0f %.0f\n", memory->by_warps, memory->by_scan, by_eigen,
              static_cast<float>(memory->warps));
}
