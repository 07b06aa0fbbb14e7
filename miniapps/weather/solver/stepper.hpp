#pragma once

// What a kernel variant has to provide.

#include <weather/problem/problem.hpp>

#include <squall/grid/field_view.hpp>

#include <array>
#include <memory>
#include <variant>

namespace squall::weather {

struct Setup {
  Problem problem;
  Subdomain block;  ///< this rank's part of the grid
  Communicator comm;
  ExecInstance instance{};  ///< on which every kernel is queued

  Grid grid() const {
    GridAxis z = problem.z_axis();
    z.parts = block.z.parts;
    return {comm, {z, problem.x_axis()}};
  }
};

/// Where a block's state lies in device memory. Variable v of the cell that is i columns and k rows
/// from the block's first is at `first_cell[k * row_stride + v * variable_stride + i]`.
struct StateView {
  std::variant<float*, double*> first_cell;
  std::int64_t variable_stride;
  std::int64_t row_stride;

  /// Each variable as a field, which has room for so many ghosts.
  std::array<FieldView, variables> fields(int ghosts = 0) const {
    std::array<FieldView, variables> all;
    for (int v = 0; v < variables; ++v) {
      std::visit(
          [&](auto* first) {
            all[v] = {first + v * variable_stride,
                      sizeof *first == sizeof(float),
                      {row_stride, 1},
                      {ghosts, ghosts}};
          },
          first_cell);
    }
    return all;
  }
};

/// A kernel variant, with the state that it advances.
class Stepper {
public:
  virtual ~Stepper() = default;

  /// Collective. Runs `count` sweeps from number `first`. Step n is made of sweeps 2n and 2n + 1.
  virtual void advance(std::int64_t first, std::int64_t count, double dt) = 0;
  /// Valid until the next advance(). The initial state and a restart are written through it too.
  virtual StateView state() const = 0;
  /// The bytes of state that the kernels have had to read and write so far, for each cell.
  virtual double bytes_a_cell() const = 0;
};

/// Makes a `Variant<float>` or a `Variant<double>`, as the problem asks.
template <template <class> class Variant>
std::unique_ptr<Stepper> make_stepper(const Setup& setup) {
  if (setup.problem.single_precision) return std::make_unique<Variant<float>>(setup);
  return std::make_unique<Variant<double>>(setup);
}

}  // namespace squall::weather
