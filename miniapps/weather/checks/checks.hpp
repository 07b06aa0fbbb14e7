#pragma once

#include <weather/checks/lineage.hpp>

#include <optional>

namespace squall::weather {

/// What the user expects of a run's end.
struct Expectations {
  std::string benchmark = "none";
  std::optional<std::uint64_t> digest{};  ///< the known answer
  bool digest_is_decks = false;           ///< and so holds only for kernels with portable bits
  std::string digest_skipped{};           ///< why a deck's digest does not apply
};

/// Why the published values of a benchmark do not apply to a run of this problem that ends at
/// `time`, or an empty string.
std::string obstacle_to_benchmark(const std::string& benchmark, const Problem& problem,
                                  double time);

/// Collective. Adds the physical metrics and the checks of the solver's state to the result of
/// simulate(). Checks of the final state are skipped unless the run has finished.
void judge_state(const Problem& problem, const Expectations& expected, const Solver& solver,
                 const Lineage& lineage, Result& result);

}  // namespace squall::weather
