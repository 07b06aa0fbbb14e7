#pragma once

// What the library does with any field, without knowing its type. No Kokkos shows through here.

#include <squall/grid/grid.hpp>
#include <squall/runtime/exec_instance.hpp>

namespace squall {

/// Where one rank's values of a field lie in device memory. Every Field is one. A kernel that has a
/// layout of its own can fill one in for each of its variables.
struct FieldView {
  void* first = nullptr;   ///< the first value that this rank owns
  bool is_single = false;  ///< whether the values are floats, and not doubles
  std::int64_t strides[Grid::most_dimensions]{};  ///< for each axis of the grid, in values
  int ghosts[Grid::most_dimensions]{};            ///< for which it has room at each end
  int faces = at_centres;
};

/// Several fields of one grid. They are read anew at each use, so two Fields may be swapped.
using FieldList = std::vector<const FieldView*>;

/// The least and the greatest of a field's values.
struct Extremes {
  double min;
  double max;
};

// These are collective, leave the ghosts out, and do not depend on the split.

/// The sum of digest_term() over all values. Value n of field f, counted through the whole grid in
/// row-major order, has the position n * fields.size() + f.
std::uint64_t digest_of(const Grid& grid, const FieldList& fields, const ExecInstance& on = {});
/// The same for a grid that is filled with copies of a smaller one, whose cells along each axis are
/// in `tile`. It is the sum of the digests that the copies would have by themselves.
std::uint64_t digest_of_copies(const Grid& grid, const FieldList& fields,
                               const std::vector<std::int64_t>& tile, const ExecInstance& on = {});
/// A reproducible sum.
double sum_of(const Grid& grid, const FieldView& field, const ExecInstance& on = {});
/// The least and the greatest value.
Extremes extremes_of(const Grid& grid, const FieldView& field, const ExecInstance& on = {});
/// How many values are infinite or NaN.
std::int64_t count_not_finite(const Grid& grid, const FieldList& fields,
                              const ExecInstance& on = {});

// These copy some of this rank's layers along the first axis to and from the host. The layers are
// numbered from the block's first, and the values are in row-major order.
std::vector<double> get_layers(const Grid& grid, const FieldView& field, Interval layers,
                               const ExecInstance& on = {});
void set_layers(const Grid& grid, const FieldView& field, Interval layers,
                const std::vector<double>& values, const ExecInstance& on = {});

}  // namespace squall
