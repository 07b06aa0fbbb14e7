#pragma once

// What the header and the coordinates of an initial file say: which variables are its fields, and
// where their values lie.

#include <weather/problem/problem.hpp>

#include <squall/app/cli/notes.hpp>
#include <squall/io/cf_axes.hpp>

#include <array>
#include <optional>

namespace squall::weather {

struct InitialLayout {
  struct Axis {
    std::string dimension{};
    std::int64_t cells = 0;
    std::vector<double> centres{};  ///< in metres and rising; none if the file has no coordinate
    bool reversed = false;
    bool has_units = false;

    /// Whether the centres are those of a domain of this size.
    bool fills(double size) const;
    double size() const;
  };

  struct Field {
    std::string name;
    VariableReader reader;
    double to_si = 1;
    std::int64_t record = 0;  ///< its index along the one other dimension that is longer than 1
  };

  std::map<std::string, Attribute> attributes;
  std::array<std::optional<Field>, variables> fields;
  Axis x;
  Axis z;
};

/// Collective. `record` counts the whole records from 0, or from the end if it is negative. Throws
/// unless every variable of the file is used, or is a further one of Squall's own output.
InitialLayout read_initial_layout(const Communicator& comm, const std::string& path,
                                  std::int64_t record, const Notes& notes);

}  // namespace squall::weather
