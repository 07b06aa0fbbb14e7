#pragma once

#include <squall/app/cli/options.hpp>
#include <squall/app/job.hpp>
#include <squall/app/report/launch.hpp>
#include <squall/comm/gpu_aware.hpp>

#include <functional>
#include <string>
#include <vector>

namespace squall {

/// The settings that every mini-app's config has.
struct RunOptions {
  std::string kernels = "tuned";
  std::string output;                     ///< a NetCDF file; none if empty
  HaloPath halo_path = HaloPath::staged;  ///< the context's, for a HaloExchange of your own
  bool quiet = true;                      ///< for the caller that makes the run's Context
  Launch launch{};                        ///< for a run that writes reports of its own
  bool loops_back = false;                ///< likewise
};

/// What --list-kernels says of a variant. `--kernels` is `tuned` unless it is given.
struct KernelVariant {
  std::string name;
  std::string summary;
};

/// The names and summaries in a mini-app's own table of variants.
template <class Table> std::vector<KernelVariant> describe_variants(const Table& table) {
  std::vector<KernelVariant> variants;
  variants.reserve(table.size());
  for (const auto& entry : table) variants.push_back({entry.name, entry.summary});
  return variants;
}

/// Lets the file of the option `output` be the very file of the option `input`.
struct InPlace {
  std::string output;
  std::string input;
};

/// One of Squall's programs.
struct Program {
  std::string app;  ///< the program is called squall-<app>
  std::string summary;
  std::vector<Option> options{};         ///< beyond those that all programs share
  std::vector<KernelVariant> kernels{};  ///< none for a program that is not a mini-app
  std::vector<std::string> reads{};      ///< the options that name files to read
  std::vector<std::string> writes{};     ///< the options that name files to write
  /// Checks the settings, and returns the work that they describe.
  std::function<Job(const Settings&, const RunOptions&)> prepare{};
  std::vector<InPlace> in_place{};  ///< any other two options must name different files
  /// Called on rank 0 before MPI and Kokkos start, and before the settings are checked. A program
  /// can use it to replace reports that would be taken for this run's if the start should fail. It
  /// returns the name under which it has kept the earlier `--report`, if there was one.
  std::function<std::string(const Settings&, const Launch&)> before_start{};
  /// With `request_stop`, a signal that comes while the program is starting is kept for its job.
  OnSignal on_signal = OnSignal::terminate;
  std::vector<std::string> in_netcdf{};  ///< those of `writes` that all ranks write as NetCDF
  /// Whether its job calls Context::begin() itself. Otherwise the program does, before the job.
  bool begins_itself = false;
  /// The metric by which runs are compared. More is better.
  std::string figure_of_merit = "bytes_per_second";
  Scaling scaling{};
  /// Whether it can write its files on a second thread, as a time loop does.
  bool writes_beside = false;
  /// Whether a sign-off reads its reports. A rerun then never deletes one that tells of a failure.
  bool gives_evidence = false;
};

/// All of main(): starts MPI and Kokkos, reads the flags and the deck, runs, prints, writes the
/// report, and returns the exit code. An error gives one message and exit code 1 on every rank.
int run_program(const Program& program, int argc, char** argv);

/// Every option of a program that a deck may hold, its own and the shared ones.
std::vector<Option> deck_options(const Program& program);

}  // namespace squall
