#pragma once

#include <squall/simulation/time_loop_program.hpp>

namespace squall::detail {

/// Turns the settings of a time-stepping program into its job.
class Preparation {
public:
  /// What with_time_loop() was given.
  struct Recipe {
    Program program;  ///< without the flags of the loop
    double usual_time;
    PrepareFromSources prepare;
    TimeLoopChoices choices;
  };

  /// Throws for a bad setting of the plan.
  Preparation(Recipe recipe, Settings settings, const RunOptions& options);

  /// If the settings name a file to read, the job is made only once it has its ranks.
  Job job() const;

private:
  /// The settings and the plan, with all that a checkpoint adds to them.
  struct Resolved {
    Settings settings;
    RunPlan plan;
    Sources sources;
  };
  using Ranks = std::optional<Communicator>;

  Settings of_loop(Settings settings) const;
  void read_output(RunPlan& plan, const std::vector<std::string>& fields) const;
  Resolved resolve(const Settings& given, const Ranks& ranks) const;
  Fields outcome(const Settings& given, const Ranks& ranks) const;
  bool keeps_to_deck(const Ranks& ranks) const;
  Job job(const Ranks& ranks) const;

  Recipe recipe_;
  Settings given_;
  RunPlan plan_;  // before any setting is read
  std::optional<KnownDigest> digest_;
  std::int64_t repeats_;
};

}  // namespace squall::detail
