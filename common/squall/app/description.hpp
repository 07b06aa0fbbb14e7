#pragma once

// What a program tells the tools about itself, through --describe and in its report.

#include <squall/app/report/result.hpp>
#include <squall/comm/decomposition.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace squall {

/// A setting that scales the work, which grows as its value to the power `dimensions`.
struct Size {
  std::string setting;
  int dimensions = 1;
  std::string prefix{};       ///< that comes before the number in its value, as in "cube:"
  bool is_logarithm = false;  ///< the work is then 2 to the power of the value
};

/// How a problem grows for a weak-scaling series.
struct Scaling {
  std::vector<Size> sizes{};
  /// Spans of simulated time. They shrink as the first size grows, since the time step does.
  std::vector<std::string> durations{};
  int step_power = 1;      ///< to which the time step shrinks: 1 for waves, and 2 for diffusion
  bool by_itself = false;  ///< whether the program gives every rank the same work anyway
  std::string obstacle{};  ///< why it cannot grow
};

/// What one job adds to its program's description. All of it is optional.
struct Description {
  /// The settings whose values the job has worked out, beyond what `Settings` has returned.
  Fields settings{};
  std::optional<Scaling> scaling{};      ///< in place of the program's
  std::optional<double> shared_bytes{};  ///< of memory, which the ranks divide among themselves
  std::optional<double> own_bytes{};     ///< of memory, which each rank needs beside those
  double least_seconds = 0;              ///< that the run is known to take
  /// The axes of its grid. `--describe=N` refuses a number of ranks among which that cannot be cut.
  std::vector<GridAxis> grid{};
  /// The settings that count the cells along each axis that has several, for a study of
  /// convergence. By default they are the sizes of its Scaling.
  std::vector<std::string> axes{};
  /// Throws if the job needs more than so many ranks.
  std::function<void(int ranks)> require_enough_ranks{};
  /// The settings that name an input of which not all has been checked.
  std::vector<std::string> unchecked{};
  /// All that decides the result. Two jobs that agree in this have one digest. By default it is
  /// the values of the settings that may alter the answer.
  Fields outcome{};
  double snapshot_bytes = 0;  ///< at most, in host memory, which the ranks divide among themselves
};

}  // namespace squall
