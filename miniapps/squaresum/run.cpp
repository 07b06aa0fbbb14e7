#include <squaresum/exact_sum.hpp>
#include <squaresum/squaresum.hpp>
#include <squaresum/sums.hpp>
#include <squaresum/variants.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/app/probe/repeat.hpp>
#include <squall/app/report/output.hpp>
#include <squall/io/variable_reader.hpp>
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
  Batches timing;
  std::int64_t missing = 0;
};

Outcome sum_of_indices(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  context.begin();
  __uint128_t sum = 0;
  const Interval own = share_of(config.n, comm.size(), comm.rank());
  const Batches timing = time_batches(comm, "sum", config.repeats,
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

struct Terms {
  std::unique_ptr<Values> values;
  std::int64_t n;        ///< on all ranks
  std::int64_t missing;  ///< of those, and held as zeros
};

Terms make_terms(const Config& config, const Communicator& comm) {
  std::optional<VariableReader> file;
  if (!config.input.empty()) file.emplace(comm, config.input, config.variable, config.raw);
  Terms terms{nullptr, file ? file->size() : config.n, 0};
  const Interval own = share_of(terms.n, comm.size(), comm.rank());
  const double bytes = 8 * static_cast<double>(own.size);
  require_memory(comm, text("an array of ", terms.n, " doubles"), bytes, file ? bytes : 0);

  std::vector<double> read(file ? own.size : 0);
  if (file) terms.missing = comm.sum(file->read(own, read.data(), 0));
  comm.all_succeed([&] {
    terms.values = file ? std::make_unique<Values>(read)
                        : std::make_unique<Values>(own, config.data == "wide", config.seed);
  });
  return terms;
}

/// The distance in units of the last place. A NaN or infinity that the input implies is right.
double ulps_apart(double found, double exact) {
  if (found == exact || (std::isnan(found) && std::isnan(exact))) return 0;
  return std::abs(found - exact) / (std::nextafter(exact, INFINITY) - exact);
}

Outcome sum_of_values(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  timer_start("set-up");
  const Terms terms = make_terms(config, comm);
  const std::int64_t n = terms.n;
  timer_stop("set-up");
  context.begin();
  double sum = 0;
  const Batches timing = time_batches(comm, "sum", config.repeats,
                                      [&] { sum = terms.values->sum(config.kernels, comm); });

  const ScopedTimer timer("checks");
  ExactSum exact;
  const std::int64_t own = share_of(n, comm.size(), comm.rank()).size;
  constexpr std::int64_t piece = 1 << 20;
  for (std::int64_t first = 0; first < own; first += piece)
    exact.add_squares(terms.values->copy({first, std::min(piece, own - first)}));
  // In any order, each of the n roundings costs at most one unit of the final sum.
  const double limit = find_variant(config.kernels).within_one_ulp ? 1 : static_cast<double>(n) + 1;
  return {n,
          fmt::format("{}", sum),
          sum,
          digest_term(0, sum),
          Check::at_most("ulps_from_exact", ulps_apart(sum, exact.rounded(comm)), limit),
          timing,
          terms.missing};
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  const ScopedTimer timer("squaresum");
  const bool stored = !config.input.empty() || config.data != "index";
  const Outcome outcome = stored ? sum_of_values(config, context) : sum_of_indices(config, context);
  context.console.line(
      text("the sum of ", outcome.n - outcome.missing, " squares is ", outcome.exact_text));
  if (outcome.missing > 0)
    context.console.line(text("missing values that are left out: ", outcome.missing));

  Result result;
  result.problem = {{"n", outcome.n},
                    {"data", config.input.empty() ? config.data : "input"},
                    {"kernels", config.kernels}};
  if (!config.input.empty()) {
    result.problem.insert(
        result.problem.end(),
        {{"input", config.input}, {"variable", config.variable}, {"raw", config.raw}});
  } else if (stored) {
    result.problem.emplace_back("seed", static_cast<std::int64_t>(config.seed));
  }
  const double rate = static_cast<double>(outcome.n) / outcome.timing.seconds_each();
  result.metrics = {{"result", outcome.exact_text},
                    {"seconds", outcome.timing.seconds_each()},
                    {"repeats", outcome.timing.count},
                    {"terms_per_second", rate},
                    {"bytes_per_second", stored ? 8 * rate : 0},
                    {"flops_per_second", 2 * rate}};
  add_timings(result.metrics, outcome.timing);
  if (!config.input.empty()) result.metrics.emplace_back("missing", outcome.missing);
  result.checks = {outcome.check};
  result.digest = outcome.digest;
  result.working_bytes = stored ? 8 * static_cast<double>(outcome.n) / comm.size() : 0;
  result.traffic = {{Access::reading, result.working_bytes}};

  if (!config.output.empty()) {
    write_result(comm, config.output, result, [&](NetcdfFile& file) {
      set_conventions(file, "squall-squaresum", "A sum of squares");
      set_attributes(file, result.problem);
      set_attributes(file, {{"result", outcome.exact_text}});
      file.add_variable<double>("sum", {});
      file.set_attribute("sum", "long_name", "sum of the squares");
      file.write("sum", {}, &outcome.value);
    });
  }
  return result;
}

}  // namespace squall::squaresum
