#include <accept/phases/round.hpp>

namespace squall::accept {

Round run_round(const PhaseContext& context, std::uint64_t seed) {
  // A workload that stopped early would have the wrong digest, so it is never asked to stop.
  const Context alone{Communicator(MPI_COMM_SELF)};
  std::vector<Measurement> mine;
  for (const Workload& workload : workloads()) {
    context.watchdog.report_progress(workload.name, /*alone=*/true);
    mine.push_back(workload.measure(context.plan, seed, alone));
  }
  context.watchdog.report_progress("comparison", /*alone=*/false);

  Round round(context.comm.is_root() ? mine.size() : 0);
  for (const std::vector<Measurement>& theirs : context.comm.gather(mine)) {
    for (std::size_t w = 0; w < theirs.size(); ++w) round[w].push_back(theirs[w]);
  }
  return round;
}

Rates rates_of(const Round& round) {
  Rates rates;
  for (std::size_t w = 0; w < round.size(); ++w) {
    rates.push_back({workloads()[w].rate_name, {}});
    for (const Measurement& measurement : round[w]) rates[w].by_rank.push_back(measurement.rate);
  }
  return rates;
}

}  // namespace squall::accept
