#include "baselines.hpp"

#include <squall/array/transfer.hpp>

#include <cublas_v2.h>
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

void check(cublasStatus_t status) {
  require(status == CUBLAS_STATUS_SUCCESS, cublasGetStatusString(status));
}

cublasHandle_t blas(cublasPointerMode_t scalars) {
  static const cublasHandle_t handle = [] {
    cublasHandle_t made;
    check(cublasCreate(&made));
    return made;
  }();
  check(cublasSetPointerMode(handle, scalars));
  return handle;
}

/// They stay on the device, so that no iteration waits for the host.
struct CgScalars {
  double one, rz, next_rz, curvature, alpha, minus_alpha, beta, squares;
};

__global__ void set_alpha(CgScalars* s) {
  s->alpha = s->rz / s->curvature;
  s->minus_alpha = -s->alpha;
}

__global__ void set_beta(CgScalars* s) {
  s->beta = s->next_rz / s->rz;
  s->rz = s->next_rz;
}

__global__ void precondition(CgVectors v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < v.size) v.z[i] = v.r[i] * v.inverse_diagonal[i];
}

/// Slices of 32 rows, padded with column -1.
Csr to_sell(const Csr& matrix) {
  const int n = static_cast<int>(matrix.starts.size()) - 1;
  Csr sell{matrix.width, {0}, {}, {}};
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

double dot(const double* a, const double* b, std::int64_t count) {
  double sum = 0;
  check(cublasDdot(blas(CUBLAS_POINTER_MODE_HOST), static_cast<int>(count), a, 1, b, 1, &sum));
  return sum;
}

double conjugate_gradients(const CgVectors& v, const std::function<void()>& multiply,
                           int iterations) {
  const cublasHandle_t handle = blas(CUBLAS_POINTER_MODE_DEVICE);
  const Array<CgScalars*> scalars = to_device("scalars", std::vector{CgScalars{1}});
  CgScalars* const s = scalars.data();
  const int n = v.size;
  cudaMemsetAsync(v.x, 0, sizeof(double) * n);
  check(cublasDcopy(handle, n, v.b, 1, v.r, 1));
  precondition<<<(n + 255) / 256, 256>>>(v);
  check(cublasDcopy(handle, n, v.z, 1, v.p, 1));
  check(cublasDdot(handle, n, v.r, 1, v.z, 1, &s->rz));
  for (int done = 0; done < iterations; ++done) {
    multiply();
    check(cublasDdot(handle, n, v.p, 1, v.q, 1, &s->curvature));
    set_alpha<<<1, 1>>>(s);
    check(cublasDaxpy(handle, n, &s->alpha, v.p, 1, v.x, 1));
    check(cublasDaxpy(handle, n, &s->minus_alpha, v.q, 1, v.r, 1));
    precondition<<<(n + 255) / 256, 256>>>(v);
    check(cublasDdot(handle, n, v.r, 1, v.z, 1, &s->next_rz));
    check(cublasDdot(handle, n, v.r, 1, v.r, 1, &s->squares));
    set_beta<<<1, 1>>>(s);
    check(cublasDgeam(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &s->beta, v.p, n, &s->one, v.z, n,
                      v.p, n));
  }
  cudaDeviceSynchronize();
  return std::sqrt(to_vector(scalars)[0].squares);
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
  check(cusparseCreateConstDnVec(&in, matrix.width, x, CUDA_R_64F));
  check(cusparseCreateDnVec(&out, n, y, CUDA_R_64F));

  const auto run = [&](const std::string& name, const Csr& host, cusparseSpMVAlg_t algorithm) {
    const auto starts = to_device("starts", host.starts);
    const auto columns = to_device("columns", host.columns);
    const auto values = to_device("values", host.values);
    constexpr auto i32 = CUSPARSE_INDEX_32I;
    constexpr auto op = CUSPARSE_OPERATION_NON_TRANSPOSE;
    cusparseSpMatDescr_t a;
    check(algorithm == CUSPARSE_SPMV_SELL_ALG1
              ? cusparseCreateSlicedEll(&a, n, matrix.width, entries, values.size(), 32,
                                        starts.data(), columns.data(), values.data(), i32, i32,
                                        CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)
              : cusparseCreateCsr(&a, n, matrix.width, entries, starts.data(), columns.data(),
                                  values.data(), i32, i32, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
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
