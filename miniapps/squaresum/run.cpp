#include <squaresum/exact_sum.hpp>
#include <squaresum/squaresum.hpp>
#include <squaresum/sums.hpp>
#include <squaresum/variants.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/app/probe/repeat.hpp>
#include <squall/app/report/output.hpp>
#include <squall/math/digest.hpp>

#include <fmt/format.h>

#include <cmath>

namespace squall::squaresum {
namespace {

struct Outcome {
  std::int64_t n;
  std::string exact_text;
  double value;
  std::uint64_t digest;
  Check check;
  Repeated timing;
};

Outcome sum_of_indices(const Config& config, const Communicator& comm) {
  __uint128_t sum = 0;
  const Interval own = share_of(config.n, comm.size(), comm.rank());
  const Repeated timing = time_repeated(comm, "sum", config.repeats,
                                        [&] { sum = sum_indices(config.kernels, own, comm); });
  const auto n = static_cast<__uint128_t>(config.n);
  const __uint128_t expected = n * (n - 1) * (2 * n - 1) / 6;
  const auto error = static_cast<double>(sum > expected ? sum - expected : expected - sum);
  return {config.n,
          fmt::format("{}", sum),
          static_cast<double>(sum),
          digest_bits(0, static_cast<std::uint64_t>(sum)) +
              digest_bits(1, static_cast<std::uint64_t>(sum >> 64)),
          Check::at_most("closed_form", error, 0),
          timing};
}

/// Sets `n` to the number of values on all ranks.
std::unique_ptr<Values> make_values(const Config& config, const Communicator& comm,
                                    std::int64_t& n) {
  std::optional<NetcdfFile> file;
  n = config.n;
  if (!config.input.empty()) {
    file.emplace(comm, config.input, NetcdfFile::Mode::read);
    file->require_whole();
    n = file->whole(config.variable).size();
  }
  const Interval own = share_of(n, comm.size(), comm.rank());
  const double bytes = 8 * static_cast<double>(own.size);
  require_memory(comm, text("an array of ", n, " doubles"), bytes, file ? bytes : 0);

  std::vector<double> read(file ? own.size : 0);
  if (file) file->read_run(config.variable, own, read.data());
  std::unique_ptr<Values> values;
  comm.all_succeed([&] {
    values = file ? std::make_unique<Values>(read)
                  : std::make_unique<Values>(own, config.data == "wide", config.seed);
  });
  return values;
}

/// The distance in units of the last place. A NaN or infinity that the input implies is right.
double ulps_apart(double found, double exact) {
  if (found == exact || (std::isnan(found) && std::isnan(exact))) return 0;
  return std::abs(found - exact) / (std::nextafter(exact, INFINITY) - exact);
}

Outcome sum_of_values(const Config& config, const Communicator& comm) {
  std::int64_t n = 0;
  timer_start("set-up");
  const std::unique_ptr<Values> values = make_values(config, comm, n);
  timer_stop("set-up");
  double sum = 0;
  const Repeated timing =
      time_repeated(comm, "sum", config.repeats, [&] { sum = values->sum(config.kernels, comm); });

  const ScopedTimer timer("checks");
  ExactSum exact;
  const std::int64_t own = share_of(n, comm.size(), comm.rank()).size;
  constexpr std::int64_t piece = 1 << 20;
  for (std::int64_t first = 0; first < own; first += piece)
    exact.add_squares(values->copy({first, std::min(piece, own - first)}));
  // In any order, each of the n roundings costs at most one unit of the final sum.
  const double limit = find_variant(config.kernels).within_one_ulp ? 1 : static_cast<double>(n) + 1;
  return {n,
          fmt::format("{}", sum),
          sum,
          digest_term(0, sum),
          Check::at_most("ulps_from_exact", ulps_apart(sum, exact.rounded(comm)), limit),
          timing};
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  const ScopedTimer timer("squaresum");
  const bool stored = !config.input.empty() || config.data != "index";
  const Outcome outcome = stored ? sum_of_values(config, comm) : sum_of_indices(config, comm);
  context.console.line(text("the sum of ", outcome.n, " squares is ", outcome.exact_text));

  Result result;
  result.problem = {{"n", outcome.n},
                    {"data", config.input.empty() ? config.data : "input"},
                    {"kernels", config.kernels}};
  if (!config.input.empty()) {
    result.problem.insert(result.problem.end(),
                          {{"input", config.input}, {"variable", config.variable}});
  } else if (stored) {
    result.problem.emplace_back("seed", static_cast<std::int64_t>(config.seed));
  }
  const double rate = static_cast<double>(outcome.n) / outcome.timing.seconds_each;
  result.metrics = {{"result", outcome.exact_text},
                    {"seconds", outcome.timing.seconds_each},
                    {"repeats", outcome.timing.count},
                    {"terms_per_second", rate},
                    {"bytes_per_second", stored ? 8 * rate : 0},
                    {"flops_per_second", stored ? 2 * rate : 0}};
  result.checks = {outcome.check};
  result.digest = outcome.digest;
  result.working_bytes = stored ? 8 * static_cast<double>(outcome.n) / comm.size() : 0;

  if (!config.output.empty()) {
    write_netcdf(comm, config.output, [&](NetcdfFile& file) {
      set_attributes(file, result.problem);
      set_attributes(file, {{"result", outcome.exact_text}});
      file.add_variable<double>("sum", {});
      file.write("sum", {}, &outcome.value);
    });
  }
  return result;
}

}  // namespace squall::squaresum
