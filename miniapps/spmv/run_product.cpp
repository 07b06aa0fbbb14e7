#include <spmv/modes.hpp>
#include <spmv/product.hpp>
#include <spmv/verify.hpp>

#include <squall/app/probe/repeat.hpp>

namespace squall::spmv {

DeviceValues run_product(const DeviceMatrix& matrix, const Config& config, const Context& context,
                         Result& result) {
  const Communicator& comm = context.comm;
  std::optional<Product> product;
  const double setup_seconds =
      comm.max(timed("set-up", [&] { product.emplace(matrix, config.kernels, comm); }));
  announce_format(product->description(), config, context, result);
  const Batches timing =
      time_batches(comm, "product", config.repeats, [&] { product->multiply(); });

  const ScopedTimer checks("checks");
  DeviceValues y = product->y();
  const Checksums sums = checksums(matrix, y, comm);
  const auto stored = static_cast<double>(comm.sum(matrix.entries()));
  const double seconds = timing.seconds_each();
  result.metrics.insert(result.metrics.end(),
                        {{"y_norm2", sums.norm2},
                         {"y_sum_real", sums.sum_real},
                         {"y_wsum_real", sums.weighted_sum_real},
                         {"seconds", seconds},
                         {"repeats", timing.count},
                         {"flops_per_second", 2 * stored / seconds},
                         {"bytes_per_second", comm.sum(product->bytes()) / seconds},
                         {"setup_seconds", setup_seconds},
                         {"setup_products", setup_seconds / seconds}});
  add_timings(result.metrics, timing);
  result.checks = {verify_rows(matrix, y, comm)};
  result.digest = sums.digest;
  result.working_bytes = comm.max(product->bytes());
  result.traffic = {{Access::reading, result.working_bytes}};
  return y;
}

}  // namespace squall::spmv
