#pragma once

#include <suite/problem.hpp>

#include <squall/app/probe/counters.hpp>
#include <squall/app/program.hpp>

/// The benchmark: fixed problems from the mini-apps, and one score. docs/suite.md has its rules.
namespace squall::suite {

/// It changes with any change to the work of a problem, or to the way in which it is timed.
inline constexpr std::int64_t version = 2;

struct Config : RunOptions {
  std::string size = "small";
  bool is_strong = false;      ///< as in Plan
  std::int64_t repeats = 15;   ///< rounds
  double turn_seconds = 0.25;  ///< the least time that a problem runs in each round
  std::vector<Problem> problems = standard_problems();
  std::vector<Problem> unscored = unscored_problems();  ///< Each runs after those, if it can.
  CounterSource counters{};  ///< of this rank's GPU, in place of its driver's
};

/// Collective.
Result run(const Config& config, const Context& context);

Program program();

}  // namespace squall::suite
