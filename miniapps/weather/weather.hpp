#pragma once

#include <weather/problem.hpp>

#include <squall/app/program.hpp>

#include <optional>

/// Dry, compressible, stratified flow in two dimensions, by miniWeather's scheme.
namespace squall::weather {

struct Config : RunOptions {
  Problem problem = standard_case("thermal");
  double time = 400;                  ///< simulated seconds from the start, unless `steps` is given
  std::optional<std::int64_t> steps;  ///< from the start, also after a restart
  double output_every = 0;            ///< simulated seconds; 0 for the first and last state alone
  std::string checkpoint;
  double checkpoint_every = 0;  ///< simulated seconds
  std::string restart;
  double wall_time = 0;  ///< real seconds after which to stop; 0 for no limit
  std::string benchmark = "none";
  std::optional<std::uint64_t> digest;  ///< the known answer
  std::string digest_skipped;           ///< why a deck's digest does not apply
  std::string start_date;  ///< of the output's times, as in 2020-06-01 12:00; none if empty
  std::string branch;   ///< a checkpoint to start a new simulation from, unless this is a restart
  std::string initial;  ///< likewise, a NetCDF file of fields
  std::int64_t initial_record = -1;  ///< from the end if negative
  bool digest_is_decks = false;      ///< and so holds only for kernels with portable bits
  std::int64_t repeats = 1;  ///< of the whole run, for its timing; only the first writes files
};

/// A run that reads no file is configured without MPI.
using Ranks = std::optional<Communicator>;

/// Collective.
Result run(const Config& config, const Context& context);

/// Collective. Runs as the program does, and prints unless `config.quiet` is set.
Result run(const Config& config, const Communicator& comm);

/// Throws for a bad setting. If the settings name input files, then `ranks` read them together.
Config read_config(const Settings& settings, const RunOptions& options, const Ranks& ranks);

Program program();

}  // namespace squall::weather
