#pragma once

// The weather solver of docs/course/project.md, after all three steps: Views, kernels and MPI.

#include <project/part.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <vector>

namespace squall::project {

constexpr double g = 9.8;        // m/s^2
constexpr double cp = 1004;      // J/(kg K)
constexpr double Rd = 287;       // J/(kg K)
constexpr double p0 = 1e5;       // Pa
constexpr double theta_h = 300;  // K
constexpr double beta = 0.05;    // the share of the shortest wave that a stage removes

/// The variables of a cell. Density and rho theta are departures from the background.
constexpr int rho = 0, rho_u = 1, rho_w = 2, rho_theta = 3;

/// What the loops of a step read and write for each cell. In each of six stages, the fluxes take 4
/// values in and 4 out, and the update 8 in and 4 out. In three of them, gravity reads one more.
constexpr double bytes_a_cell_step = (6 * (8 + 12) + 3) * sizeof(double);

/// The background: air at rest, in hydrostatic balance.
struct Air {
  double rho_h, p_h;
};

inline Air air_at(double z) {
  const double exner = 1 - g * z / (cp * theta_h);
  const double p_h = p0 * std::pow(exner, cp / Rd);
  return {p_h / (Rd * theta_h * exner), p_h};
}

/// The background at every half cell: air(2 k) is at the bottom of row k, and air(2 k + 1) in it.
using Profile = Kokkos::View<Air*>;

inline Profile make_profile(const Part& part) {
  const Profile air("project::air", 2 * (part.nz + 4));
  const auto on_host = Kokkos::create_mirror_view(air);
  for (int level = 0; level < air.extent_int(0); ++level)
    on_host(level) = air_at((level - 4) * part.dz / 2);
  Kokkos::deep_copy(air, on_host);
  return air;
}

/// q(n, k, i) is variable n in row k and column i. Two layers of ghost cells surround the part's
/// own, which are the rows 2 to nz + 1 and the columns 2 to nx + 1.
using Field = Kokkos::View<double***, Kokkos::LayoutRight>;

inline Field make_field(const Part& part) {
  return Field("project::field", 4, part.nz + 4, part.nx + 4);
}

/// Two loops, of which the last is the fastest on every backend, as the last index of a Field is.
using Loops =
    Kokkos::MDRangePolicy<Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>;

inline Loops loops(int k_first, int k_end, int i_first, int i_end) {
  return Loops({k_first, i_first}, {k_end, i_end}, {2, 128});
}

/// The step from a cell to the next one along an axis.
struct Axis {
  int dk, di;
};
constexpr Axis along_x{0, 1}, along_z{1, 0};

/// The two columns that leave or arrive on each side, as (side, n, row, layer). Side 0 is the left.
/// Both the device and the host can touch this memory, so any MPI library can send it.
using Columns = Kokkos::View<double****, Kokkos::LayoutRight, Kokkos::SharedHostPinnedSpace>;

/// Fills the ghost columns with the neighbours' cells.
inline void set_sides(const Part& part, const Columns& out, const Columns& in, const Field& q) {
  const int nx = part.nx;
  Kokkos::parallel_for(
      "project::pack", loops(0, 4, 0, part.nz), KOKKOS_LAMBDA(int n, int row) {
        for (int layer = 0; layer < 2; ++layer) {
          out(0, n, row, layer) = q(n, row + 2, 2 + layer);
          out(1, n, row, layer) = q(n, row + 2, nx + layer);
        }
      });
  Kokkos::fence("project::packed");

  const int count = 4 * part.nz * 2;
  MPI_Sendrecv(out.data(), count, MPI_DOUBLE, part.left, 0, in.data() + count, count, MPI_DOUBLE,
               part.right, 0, part.comm, MPI_STATUS_IGNORE);
  MPI_Sendrecv(out.data() + count, count, MPI_DOUBLE, part.right, 1, in.data(), count, MPI_DOUBLE,
               part.left, 1, part.comm, MPI_STATUS_IGNORE);

  Kokkos::parallel_for(
      "project::unpack", loops(0, 4, 0, part.nz), KOKKOS_LAMBDA(int n, int row) {
        for (int layer = 0; layer < 2; ++layer) {
          q(n, row + 2, layer) = in(0, n, row, layer);
          q(n, row + 2, nx + 2 + layer) = in(1, n, row, layer);
        }
      });
}

/// Fills the two ghost rows under the floor, and the two over the lid.
inline void set_walls(const Part& part, const Profile& air, const Field& q) {
  const int nz = part.nz;
  Kokkos::parallel_for(
      "project::walls", loops(0, 4, 2, part.nx + 2), KOKKOS_LAMBDA(int layer, int i) {
        const int ghost = layer < 2 ? layer : nz + layer;
        const int near = layer < 2 ? 2 : nz + 1;
        q(rho, ghost, i) = q(rho, near, i);
        q(rho_u, ghost, i) = q(rho_u, near, i) * air(2 * ghost + 1).rho_h / air(2 * near + 1).rho_h;
        q(rho_w, ghost, i) = 0;
        q(rho_theta, ghost, i) = q(rho_theta, near, i);
      });
}

/// Sets F to the flux through each face, for a stage of length h.
inline void compute_fluxes(const Part& part, const Profile& air, Axis axis, const Field& q,
                           double h, const Field& F) {
  const int nz = part.nz;
  const int dk = axis.dk;
  const int di = axis.di;
  const int normal = di == 1 ? rho_u : rho_w;
  const double delta = di == 1 ? part.dx : part.dz;
  Kokkos::parallel_for(
      "project::fluxes", loops(2, nz + 2 + dk, 2, part.nx + 2 + di), KOKKOS_LAMBDA(int k, int i) {
        // This face lies between the cells (k - dk, i - di) and (k, i).
        double v[4];
        double D[4];
        for (int n = 0; n < 4; ++n) {
          const double a = q(n, k - 2 * dk, i - 2 * di);
          const double b = q(n, k - dk, i - di);
          const double c = q(n, k, i);
          const double d = q(n, k + dk, i + di);
          v[n] = 7.0 / 12 * (b + c) - 1.0 / 12 * (a + d);
          D[n] = d - a + 3 * (b - c);
        }
        if (dk == 1 && (k == 2 || k == nz + 2)) v[rho_w] = D[rho] = 0;

        const auto [rho_h, p_h] = air(2 * k + di);
        const double u_n = v[normal] / (rho_h + v[rho]);
        double flux[4]{v[normal], u_n * v[rho_u], u_n * v[rho_w],
                       u_n * (rho_h * theta_h + v[rho_theta])};
        flux[normal] +=
            p_h * (Kokkos::pow(1 + v[rho_theta] / (rho_h * theta_h), cp / (cp - Rd)) - 1);
        for (int n = 0; n < 4; ++n) F(n, k, i) = flux[n] + beta * delta / (16 * h) * D[n];
      });
}

/// result = q + h T, where the tendency T is from the fluxes F of the state `from`, and gravity.
inline void update_cells(const Part& part, Axis axis, const Field& q, const Field& from,
                         const Field& F, double h, const Field& result) {
  const int dk = axis.dk;
  const int di = axis.di;
  const double delta = di == 1 ? part.dx : part.dz;
  Kokkos::parallel_for(
      "project::update", loops(2, part.nz + 2, 2, part.nx + 2), KOKKOS_LAMBDA(int k, int i) {
        const double gravity = dk == 1 ? -g * from(rho, k, i) : 0;
        for (int n = 0; n < 4; ++n) {
          const double T = (F(n, k, i) - F(n, k + dk, i + di)) / delta + (n == rho_w ? gravity : 0);
          result(n, k, i) = q(n, k, i) + h * T;
        }
      });
}

inline double total_mass(const Part& part, const Field& q) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "project::mass", loops(2, part.nz + 2, 2, part.nx + 2),
      KOKKOS_LAMBDA(int k, int i, double& partial) { partial += q(rho, k, i); }, sum);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, part.comm);
  return sum * part.dx * part.dz;
}

class Solver {
public:
  /// `start` has the part's cells without ghosts, variable by variable and row by row.
  Solver(const Part& part, const std::vector<double>& start)
      : part_(part),
        air_(make_profile(part)),
        q_(make_field(part)),
        q_stage_(make_field(part)),
        fluxes_(make_field(part)),
        outgoing_("project::outgoing", 2, 4, part.nz, 2),
        incoming_("project::incoming", 2, 4, part.nz, 2) {
    const auto on_host = Kokkos::create_mirror_view(q_);
    auto next = start.begin();
    for (int n = 0; n < 4; ++n)
      for (int k = 2; k < part.nz + 2; ++k)
        for (int i = 2; i < part.nx + 2; ++i) on_host(n, k, i) = *next++;
    Kokkos::deep_copy(q_, on_host);
  }

  /// Even steps sweep x and then z, and odd steps z and then x.
  void step(int number, double dt) {
    sweep(number % 2 == 0 ? along_x : along_z, dt);
    sweep(number % 2 == 0 ? along_z : along_x, dt);
  }

  /// The part's cells, in the order of `start`.
  std::vector<double> state() const {
    const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), q_);
    std::vector<double> values;
    for (int n = 0; n < 4; ++n)
      for (int k = 2; k < part_.nz + 2; ++k)
        for (int i = 2; i < part_.nx + 2; ++i) values.push_back(on_host(n, k, i));
    return values;
  }

  /// The mass in the whole domain, less that of the background.
  double mass() const { return total_mass(part_, q_); }

private:
  void sweep(Axis axis, double dt) {
    stage(axis, q_, dt / 3, q_stage_);
    stage(axis, q_stage_, dt / 2, q_stage_);
    stage(axis, q_stage_, dt, q_);
  }

  void stage(Axis axis, const Field& from, double h, const Field& result) {
    if (axis.di == 1) {
      set_sides(part_, outgoing_, incoming_, from);
    } else {
      set_walls(part_, air_, from);
    }
    compute_fluxes(part_, air_, axis, from, h, fluxes_);
    update_cells(part_, axis, q_, from, fluxes_, h, result);
  }

  Part part_;
  Profile air_;
  Field q_, q_stage_, fluxes_;
  Columns outgoing_, incoming_;
};

}  // namespace squall::project
