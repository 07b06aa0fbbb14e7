#include <spmv/generate.hpp>
#include <spmv/market.hpp>
#include <spmv/modes.hpp>

#include <squall/app/report/output.hpp>
#include <squall/timer/timer.hpp>

namespace squall::spmv {
namespace {

void write_output(const std::string& path, const DeviceMatrix& matrix, const std::string& name,
                  const std::vector<double>& y, Result& result, const Communicator& comm) {
  const int parts = matrix.shape.parts;
  const std::vector<std::string> names{name, name + "_imag"};
  write_result(comm, path, result, [&](NetcdfFile& file) {
    set_conventions(file, "squall-spmv", "A vector that squall-spmv has computed");
    set_attributes(file, result.problem);
    file.add_dimension("row", matrix.shape.rows / parts);
    for (int part = 0; part < parts; ++part) {
      file.add_variable<double>(names[part], {"row"});
      file.set_attribute(names[part], "long_name",
                         text(part == 0 ? "real" : "imaginary", " part of ", name));
      file.set_attribute(names[part], "units", "1");
    }
    for (int part = 0; part < parts; ++part) {
      std::vector<double> values(y.size() / parts);
      for (std::size_t n = 0; n < values.size(); ++n) values[n] = y[n * parts + part];
      file.write(names[part], {{matrix.own.first / parts}, {std::ssize(values)}}, values.data());
    }
  });
}

}  // namespace

void announce_format(const std::string& description, const Config& config, const Context& context,
                     Result& result) {
  const std::string format = context.comm.broadcast(description);
  context.console.line(
      text(config.kernels, " chose", context.comm.size() > 1 ? " on rank 0: " : ": ", format));
  result.metrics.emplace_back("format", format);
}

Result run(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  const ScopedTimer timer("spmv");
  const bool solves = !config.solve.empty();
  require(!solves || config.solve == "cg", "there is no solver called \"", config.solve,
          "\"; choose cg");
  const bool generated = config.matrix.empty();
  const DeviceMatrix matrix =
      generated ? generate(config.generate, config.seed, comm)
                : DeviceMatrix(read_market(config.matrix, comm, market_block_bytes, context.notes));
  context.begin();
  const MatrixShape& shape = matrix.shape;
  const std::int64_t stored = comm.sum(matrix.entries());
  context.console.line(text(generated ? config.generate : config.matrix, ": ",
                            shape.rows / shape.parts, " x ", shape.columns, " with ",
                            stored / shape.parts, " entries"));

  Result result;
  result.problem = {
      {generated ? "generate" : "matrix", generated ? config.generate : config.matrix},
      {"field", shape.parts == 2 ? "complex" : "real"},
      {"kernels", config.kernels}};
  if (generated) result.problem.emplace_back("seed", static_cast<std::int64_t>(config.seed));
  result.metrics = {
      {"rows", shape.rows / shape.parts}, {"cols", shape.columns}, {"nnz", stored / shape.parts}};
  result.work = static_cast<double>(stored);

  const DeviceValues vector = (solves ? run_solver : run_product)(matrix, config, context, result);
  if (!config.output.empty())
    write_output(config.output, matrix, solves ? "x" : "y", to_host(vector), result, comm);
  return result;
}

}  // namespace squall::spmv
