#pragma once

#include <weather/kernels/domain.hpp>
#include <weather/kernels/grid_halo.hpp>

#include <memory>

namespace squall::weather {

/// A block's state in either precision, for the kernels that are not worth writing twice.
struct AnyField {
  Field<float> narrow;
  Field<double> wide;

  explicit AnyField(const Array<float***>& cells) : narrow(cells) {}
  explicit AnyField(const Array<double***>& cells) : wide(cells) {}

  KOKKOS_FUNCTION double get(int v, int i, int k) const {
    return wide.data != nullptr ? wide(v, i, k) : narrow(v, i, k);
  }

  KOKKOS_FUNCTION Cell<double> load(int i, int k) const {
    return {{get(0, i, k), get(1, i, k), get(2, i, k), get(3, i, k)}};
  }

  KOKKOS_FUNCTION void set(int v, int i, int k, double value) const {
    if (wide.data != nullptr) {
      wide(v, i, k) = value;
    } else {
      narrow(v, i, k) = static_cast<float>(value);
    }
  }
};

struct Setup {
  Problem problem;
  Decomposition block;
  Communicator comm;
  HaloPath halo_path;
};

/// A kernel variant, with the state that it advances.
class Stepper {
public:
  virtual ~Stepper() = default;

  /// Runs `count` sweeps from number `first`. Step n is made of sweeps 2n and 2n + 1.
  virtual void advance(Index first, Index count, double dt) = 0;
  virtual AnyField state() const = 0;
  /// The bytes of state that the kernels have had to read and write so far, for each cell.
  virtual double bytes_a_cell() const = 0;
};

std::unique_ptr<Stepper> make_reference(const Setup& setup);
std::unique_ptr<Stepper> make_staged(const Setup& setup);
std::unique_ptr<Stepper> make_tuned(const Setup& setup);

/// Steps alternate their order, x z | z x | x z, so every odd sweep shares its axis with the next.
constexpr Axis axis_of(Index sweep) { return (sweep + 1) / 2 % 2 == 0 ? Axis::x : Axis::z; }

/// What the variants have in common: the state, the halos, and the order of the sweeps.
/// `Variant` supplies `sweep<Axis, Viscous>(halo, stages, repeats)`.
template <class Variant, class Real> class StepperBase : public Stepper {
public:
  using Stages = Kokkos::Array<Stage<Real>, 3>;

  void advance(Index first, Index count, double dt) final {
    for (Index sweep = first; sweep < first + count;) {
      const int most = sweep % 2 == 1 && sweep + 1 < first + count ? 2 : 1;
      sweep += axis_of(sweep) == Axis::x ? run(x_halo_, problem_.dx(), dt, most)
                                         : run(z_halo_, problem_.dz(), dt, most);
    }
  }

  AnyField state() const final { return AnyField(cells); }
  double bytes_a_cell() const final { return values_moved * sizeof(Real); }

protected:
  /// The halos are `x_depth` and `z_depth` cells deep.
  StepperBase(const Setup& setup, int x_depth, int z_depth)
      : nx(static_cast<int>(setup.block.x.own.size)),
        nz(static_cast<int>(setup.block.z.own.size)),
        i0(static_cast<int>(setup.block.x.own.first)),
        k0(static_cast<int>(setup.block.z.own.first)),
        tables(setup.problem),
        cells(allocate_cells<Real>("squall::weather::state", nx, nz)),
        problem_(setup.problem),
        x_halo_(setup.comm, setup.halo_path, setup.block, x_depth),
        z_halo_(setup.comm, setup.halo_path, setup.block, z_depth) {}

  int nx, nz;  // the block's size
  int i0, k0;  // the global numbers of its first cell
  DomainTables<Real> tables;
  Array<Real***> cells;
  double values_moved = 0;

private:
  /// Runs up to `most` sweeps at once, as the halo's depth allows, and returns how many.
  template <Axis A> int run(GridHalo<Real, A>& halo, double spacing, double dt, int most) {
    Stages stages;
    for (int s = 0; s < 3; ++s) {
      const double h = dt / (3 - s);
      stages[s] = {static_cast<Real>(h), static_cast<Real>(h / (face_scale * spacing)),
                   static_cast<Real>(face_scale * problem_.hyperviscosity * spacing / (16 * h)),
                   static_cast<Real>(problem_.viscosity / spacing)};
    }
    const int repeats = halo.depth() >= most * sweep_reach ? most : 1;
    auto& variant = static_cast<Variant&>(*this);
    if (problem_.viscosity > 0) {
      variant.template sweep<A, true>(halo, stages, repeats);
    } else {
      variant.template sweep<A, false>(halo, stages, repeats);
    }
    return repeats;
  }

  Problem problem_;
  GridHalo<Real, Axis::x> x_halo_;
  GridHalo<Real, Axis::z> z_halo_;
};

template <template <class> class Variant>
std::unique_ptr<Stepper> make_stepper(const Setup& setup) {
  if (setup.problem.single_precision) return std::make_unique<Variant<float>>(setup);
  return std::make_unique<Variant<double>>(setup);
}

}  // namespace squall::weather
