#pragma once

#include <weather/io/initial_layout.hpp>
#include <weather/problem/background.hpp>
#include <weather/problem/step_limits.hpp>
#include <weather/solver/solver.hpp>

#include <functional>
#include <span>

namespace squall::weather {

/// The fields to start from, in a NetCDF file that Squall or any other tool has written. They have
/// the meanings of those in an output file. The members that read values are collective.
class InitialFile {
public:
  /// `record` counts the whole records in the order of their times, from 0, or from the end if it
  /// is negative.
  InitialFile(const Communicator& comm, const std::string& path, std::int64_t record,
              const Notes& notes = {});

  bool has(Variable variable) const { return layout_.fields[variable].has_value(); }

  /// The problem of the run that wrote the file, if one did.
  std::optional<Problem> problem() const;

  /// Gives `problem` the file's numbers of cells, and the size that any coordinates say. Throws if
  /// those have no units, differ from the problem's own size, and may well be in kilometres.
  void set_grid(Problem& problem) const;

  /// Notes what the problem has to supply, because the file does not.
  void note_defaults(const Problem& problem, const Notes& notes) const;

  // These two throw unless the problem has the file's grid, and every value can be a departure from
  // its background.
  std::vector<RowSummary> summarize(const Problem& problem) const;
  void load(Solver& solver) const;

private:
  using State = std::array<double, variables>;
  struct StoredBox;
  using Buffers = std::array<StoredBox, variables>;

  void require_grid_of(const Problem& problem) const;
  void read_box(Variable variable, const Slab& box, StoredBox& stored) const;
  /// Gives `use` the conserved variables of each of a box's rows, on the host's threads. Rows count
  /// from the box's first.
  void read_rows(const Problem& problem, const Slab& box, Buffers& buffers,
                 const std::function<void(std::int64_t, std::span<const State>)>& use) const;

  Communicator comm_;
  std::string path_;
  InitialLayout layout_;
};

}  // namespace squall::weather
