#pragma once

#include <squall/app/options.hpp>
#include <squall/app/result.hpp>
#include <squall/comm/gpu_aware.hpp>

#include <functional>
#include <string>
#include <vector>

namespace squall {

/// The settings that every mini-app's config has.
struct RunOptions {
  std::string kernels = "tuned";
  std::string output;  ///< a NetCDF file; none if empty
  HaloPath halo_path = HaloPath::staged;
  bool quiet = true;
};

struct KernelVariant {
  std::string name;
  std::string summary;
};

/// One of Squall's programs.
struct Program {
  std::string app;  ///< the program is called squall-<app>
  std::string summary;
  std::vector<Option> options;         ///< beyond those that all programs share
  std::vector<KernelVariant> kernels;  ///< none for a program that is not a mini-app
  std::vector<std::string> reads;      ///< the options that name files to read
  std::vector<std::string> writes;     ///< the options that name files to write
  /// Checks the settings, and returns the work that they describe.
  std::function<std::function<Result(const Communicator&)>(const Settings&, const RunOptions&)>
      prepare;
};

/// All of main(): starts MPI and Kokkos, reads the flags and the deck, runs, prints, writes the
/// report, and returns the exit code. An error gives one message and exit code 1 on every rank.
int run_program(const Program& program, int argc, char** argv);

/// Every option of a program that a deck may hold, its own and the shared ones.
std::vector<Option> deck_options(const Program& program);

}  // namespace squall
