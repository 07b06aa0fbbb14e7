#include <spmv/generate.hpp>
#include <spmv/market.hpp>
#include <spmv/product.hpp>
#include <spmv/spmv.hpp>
#include <spmv/verify.hpp>

#include <squall/app/probe/repeat.hpp>
#include <squall/app/report/output.hpp>

namespace squall::spmv {
namespace {

void write_output(const std::string& path, const Matrix& matrix, const std::vector<double>& y,
                  Result& result, const Communicator& comm) {
  const int parts = matrix.shape.parts;
  const std::vector<std::string> names{"y", "y_imag"};
  write_result(comm, path, result, [&](NetcdfFile& file) {
    set_attributes(file, result.problem);
    file.add_dimension("row", matrix.shape.rows / parts);
    for (int part = 0; part < parts; ++part) file.add_variable<double>(names[part], {"row"});
    for (int part = 0; part < parts; ++part) {
      std::vector<double> values(y.size() / parts);
      for (std::size_t n = 0; n < values.size(); ++n) values[n] = y[n * parts + part];
      file.write(names[part], {{matrix.own.first / parts}, {std::ssize(values)}}, values.data());
    }
  });
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  const ScopedTimer timer("spmv");
  const bool generated = config.matrix.empty();
  const Matrix matrix =
      generated ? generate(config.generate, config.seed, comm) : read_market(config.matrix, comm);
  const MatrixShape& shape = matrix.shape;
  const std::int64_t stored = comm.sum(std::ssize(matrix.values));
  context.console.line(text(generated ? config.generate : config.matrix, ": ",
                            shape.rows / shape.parts, " x ", shape.columns, " with ",
                            stored / shape.parts, " entries"));

  std::optional<Product> product;
  const double setup_seconds = comm.max(
      timed("set-up", [&] { product.emplace(matrix, config.kernels, comm, config.halo_path); }));
  const std::string format = comm.broadcast(product->description());
  context.console.line(
      text(config.kernels, " chose", comm.size() > 1 ? " on rank 0: " : ": ", format));
  const Repeated timing =
      time_repeated(comm, "product", config.repeats, [&] { product->multiply(); });

  const ScopedTimer checks("checks");
  const std::vector<double> y = product->y();
  const Checksums sums = checksums(matrix, y, comm);
  Result result;
  result.problem = {
      {generated ? "generate" : "matrix", generated ? config.generate : config.matrix},
      {"field", shape.parts == 2 ? "complex" : "real"},
      {"kernels", config.kernels}};
  if (generated) result.problem.emplace_back("seed", static_cast<std::int64_t>(config.seed));
  const double seconds = timing.seconds_each;
  result.metrics = {{"rows", shape.rows / shape.parts},
                    {"cols", shape.columns},
                    {"nnz", stored / shape.parts},
                    {"format", format},
                    {"y_norm2", sums.norm2},
                    {"y_sum_real", sums.sum_real},
                    {"y_wsum_real", sums.weighted_sum_real},
                    {"seconds", seconds},
                    {"repeats", timing.count},
                    {"flops_per_second", 2 * static_cast<double>(stored) / seconds},
                    {"bytes_per_second", comm.sum(product->bytes()) / seconds},
                    {"setup_seconds", setup_seconds},
                    {"setup_products", setup_seconds / seconds}};
  result.checks = {verify_rows(matrix, y, comm)};
  result.digest = sums.digest;
  result.working_bytes = comm.max(product->bytes());
  if (!config.output.empty()) write_output(config.output, matrix, y, result, comm);
  return result;
}

}  // namespace squall::spmv
