#include "baselines.hpp"

#include <squall/array/transfer.hpp>

#include <cusparse.h>
#include <cub/device/device_reduce.cuh>

namespace squall::baseline {
namespace {

__global__ void average(const double* __restrict__ in, double* __restrict__ out, int n) {
  const int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n - 1) return;
  const std::int64_t row = n;
  const std::int64_t plane = row * n;
  const std::int64_t c = (1 + blockIdx.z) * plane + (1 + blockIdx.y) * row + i;
  out[c] =
      (in[c] + in[c - 1] + in[c + 1] + in[c - row] + in[c + row] + in[c - plane] + in[c + plane]) *
      (1.0 / 7);
}

struct Square {
  __host__ __device__ double operator()(double x) const { return x * x; }
};

void check(cusparseStatus_t status) {
  require(status == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(status));
}

/// Slices of 32 rows, padded with column -1.
Csr to_sell(const Csr& matrix) {
  const int n = static_cast<int>(matrix.starts.size()) - 1;
  Csr sell{{0}, {}, {}};
  for (int first = 0; first < n; first += 32) {
    for (int row = first; row < std::min(first + 32, n); ++row) {
      const int length = matrix.starts[row + 1] - matrix.starts[row];
      sell.columns.resize(
          std::max<std::size_t>(sell.columns.size(), sell.starts.back() + 32 * length), -1);
      sell.values.resize(sell.columns.size());
      for (int k = 0; k < length; ++k) {
        sell.columns[sell.starts.back() + 32 * k + row - first] =
            matrix.columns[matrix.starts[row] + k];
        sell.values[sell.starts.back() + 32 * k + row - first] =
            matrix.values[matrix.starts[row] + k];
      }
    }
    sell.starts.push_back(static_cast<int>(sell.values.size()));
  }
  return sell;
}

}  // namespace

void stencil(const double* in, double* out, int n) {
  average<<<dim3((n + 253) / 256, n - 2, n - 2), 256, 0, Kokkos::Cuda().cuda_stream()>>>(in, out,
                                                                                         n);
}

double sum_of_squares(const double* values, std::int64_t count) {
  constexpr std::size_t work_bytes = 1 << 20;
  static double* const work = [] {
    double* memory = nullptr;
    cudaMalloc(&memory, work_bytes + 256);
    return memory;
  }();
  std::size_t bytes = work_bytes;
  require(cub::DeviceReduce::TransformReduce(work + 32, bytes, values, work, count,
                                             cuda::std::plus<>{}, Square{}, 0.0) == cudaSuccess,
          "CUB failed");
  double sum = 0;
  cudaMemcpy(&sum, work, sizeof sum, cudaMemcpyDeviceToHost);
  return sum;
}

void for_each_product(
    const Csr& matrix, const double* x, double* y,
    const std::function<void(const std::string&, const std::function<void()>&)>& measure) {
  const auto n = std::ssize(matrix.starts) - 1;
  const auto entries = std::ssize(matrix.values);
  cusparseHandle_t handle;
  cusparseConstDnVecDescr_t in;
  cusparseDnVecDescr_t out;
  check(cusparseCreate(&handle));
  check(cusparseCreateConstDnVec(&in, n, x, CUDA_R_64F));
  check(cusparseCreateDnVec(&out, n, y, CUDA_R_64F));

  const auto run = [&](const std::string& name, const Csr& host, cusparseSpMVAlg_t algorithm) {
    const auto starts = to_device("starts", host.starts);
    const auto columns = to_device("columns", host.columns);
    const auto values = to_device("values", host.values);
    constexpr auto i32 = CUSPARSE_INDEX_32I;
    constexpr auto op = CUSPARSE_OPERATION_NON_TRANSPOSE;
    cusparseSpMatDescr_t a;
    check(algorithm == CUSPARSE_SPMV_SELL_ALG1
              ? cusparseCreateSlicedEll(&a, n, n, entries, values.size(), 32, starts.data(),
                                        columns.data(), values.data(), i32, i32,
                                        CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)
              : cusparseCreateCsr(&a, n, n, entries, starts.data(), columns.data(), values.data(),
                                  i32, i32, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    const double one = 1;
    const double zero = 0;
    std::size_t bytes = 0;
    check(cusparseSpMV_bufferSize(handle, op, &one, a, in, &zero, out, CUDA_R_64F, algorithm,
                                  &bytes));
    const Array<char*> work(uninitialized("work"), bytes + 1024);
    void* const aligned = work.data() + 128;
    check(cusparseSpMV_preprocess(handle, op, &one, a, in, &zero, out, CUDA_R_64F, algorithm,
                                  aligned));
    measure(name, [&] {
      check(cusparseSpMV(handle, op, &one, a, in, &zero, out, CUDA_R_64F, algorithm, aligned));
    });
    cusparseDestroySpMat(a);
  };
  run("cuSPARSE CSR 1", matrix, CUSPARSE_SPMV_CSR_ALG1);
  run("cuSPARSE CSR 2", matrix, CUSPARSE_SPMV_CSR_ALG2);
  run("cuSPARSE SELL", to_sell(matrix), CUSPARSE_SPMV_SELL_ALG1);
  cusparseDestroyDnVec(in);
  cusparseDestroyDnVec(out);
  cusparseDestroy(handle);
}

}  // namespace squall::baseline
