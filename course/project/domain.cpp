#include <project/domain.hpp>

#include <weather/reference/scheme.hpp>

#include <numeric>

namespace squall::project {
namespace {

namespace scheme = weather::reference;
using Cells = std::vector<scheme::Vector>;

scheme::Background neutral_air(double z) { return scheme::background(z, 300, 0); }

/// Any cell, also one beyond the periodic sides or the walls.
scheme::Vector cell_at(const Domain& domain, const Cells& q, int i, int k) {
  const int inside = std::clamp(k, 0, domain.nz - 1);
  const scheme::Vector cell = q[inside * domain.nx + (i + domain.nx) % domain.nx];
  if (k == inside) return cell;
  return scheme::wall(cell, neutral_air((inside + 0.5) * domain.dz()),
                      neutral_air((k + 0.5) * domain.dz()));
}

Cells cells_of(const std::vector<double>& state) {
  Cells q(state.size() / 4);
  for (std::size_t n = 0; n < state.size(); ++n) q[n % q.size()][n / q.size()] = state[n];
  return q;
}

/// A field with ghost cells, of `value(i, k)` in these columns and rows, and of NaN elsewhere.
template <class Value>
std::vector<double> field_of(const Domain& domain, Interval columns, Interval rows,
                             const Value& value) {
  const std::int64_t width = domain.nx + 4;
  const std::int64_t height = domain.nz + 4;
  std::vector<double> field(4 * height * width, NAN);
  for (auto k = rows.first; k < rows.end(); ++k) {
    for (auto i = columns.first; i < columns.end(); ++i) {
      const scheme::Vector cell = value(static_cast<int>(i), static_cast<int>(k));
      for (int n = 0; n < 4; ++n) field[(n * height + k + 2) * width + i + 2] = cell[n];
    }
  }
  return field;
}

/// Through the face before a cell.
template <scheme::Axis axis>
scheme::Vector flux_at(const Domain& domain, const Cells& from, double h, int i, int k) {
  constexpr int di = axis == scheme::Axis::x ? 1 : 0;
  constexpr int dk = 1 - di;
  const auto along = [&](int n) { return cell_at(domain, from, i + n * di, k + n * dk); };
  return scheme::flux<axis>(scheme::fourth_order(along(-2), along(-1), along(0), along(1)),
                            neutral_air((k + 0.5 * di) * domain.dz()),
                            dk == 1 && (k == 0 || k == domain.nz),
                            di == 1 ? domain.dx() : domain.dz(), h, 0.05);
}

/// q + h T(from)
template <scheme::Axis axis>
Cells after_stage(const Domain& domain, Cells q, const Cells& from, double h) {
  constexpr int di = axis == scheme::Axis::x ? 1 : 0;
  constexpr int dk = 1 - di;
  const double delta = di == 1 ? domain.dx() : domain.dz();
  const auto flux_before = [&](int i, int k) { return flux_at<axis>(domain, from, h, i, k); };
  for (int k = 0; k < domain.nz; ++k) {
    for (int i = 0; i < domain.nx; ++i) {
      const int cell = k * domain.nx + i;
      const auto T = scheme::tendency<axis>(from[cell], flux_before(i, k),
                                            flux_before(i + di, k + dk), delta, 0);
      q[cell] = scheme::update(q[cell], T, h);
    }
  }
  return q;
}

template <scheme::Axis axis> Cells after_sweep(const Domain& domain, const Cells& q) {
  Cells latest = q;
  for (const int share : {3, 2, 1})
    latest = after_stage<axis>(domain, q, latest, domain.dt() / share);
  return latest;
}

}  // namespace

Part Domain::part(const Communicator& comm) const {
  return {.nx = static_cast<int>(columns(comm).size),
          .nz = nz,
          .dx = dx(),
          .dz = dz(),
          .left = (comm.rank() + comm.size() - 1) % comm.size(),
          .right = (comm.rank() + 1) % comm.size(),
          .comm = comm.get()};
}

std::vector<double> Domain::cut(const std::vector<double>& state, Interval columns) const {
  std::vector<double> part;
  for (auto line = state.begin(); line != state.end(); line += nx)
    part.insert(part.end(), line + columns.first, line + columns.end());
  return part;
}

std::vector<double> Domain::thermal(Interval columns) const {
  std::vector<double> state(columns.size * 4 * nz);
  for (int k = 0; k < nz; ++k) {
    const double z = (k + 0.5) * dz();
    const double density = neutral_air(z).rho_h;
    for (std::int64_t i = 0; i < columns.size; ++i) {
      const double x = (static_cast<double>(columns.first + i) + 0.5) * dx();
      const double r = std::min(1.0, std::hypot(x - 1e4, z - 2000) / 2000);
      const double warmth = 3 * std::pow(std::cos(Kokkos::numbers::pi / 2 * r), 2);
      state[(scheme::rho_theta * nz + k) * columns.size + i] = r < 1 ? density * warmth : 0;
    }
  }
  return state;
}

std::vector<double> Domain::advanced(std::vector<double> state, int steps) const {
  constexpr auto x = scheme::Axis::x;
  constexpr auto z = scheme::Axis::z;
  const std::size_t cells = state.size() / 4;
  Cells q = cells_of(state);
  for (int step = 0; step < steps; ++step) {
    q = step % 2 == 0 ? after_sweep<z>(*this, after_sweep<x>(*this, q))
                      : after_sweep<x>(*this, after_sweep<z>(*this, q));
  }
  for (std::size_t n = 0; n < state.size(); ++n) state[n] = q[n % cells][n / cells];
  return state;
}

std::vector<double> Domain::with_ghosts(const std::vector<double>& state) const {
  const Cells q = cells_of(state);
  return field_of(*this, {-2, nx + 4}, {-2, nz + 4},
                  [&](int i, int k) { return cell_at(*this, q, i, k); });
}

std::vector<double> Domain::fluxes(const std::vector<double>& from, int di, double h) const {
  const Cells q = cells_of(from);
  const auto flux = di == 1 ? flux_at<scheme::Axis::x> : flux_at<scheme::Axis::z>;
  return field_of(*this, {0, nx + di}, {0, nz + 1 - di},
                  [&](int i, int k) { return flux(*this, q, h, i, k); });
}

std::vector<double> Domain::updated(const std::vector<double>& state,
                                    const std::vector<double>& from, int di, double h) const {
  const auto stage = di == 1 ? after_stage<scheme::Axis::x> : after_stage<scheme::Axis::z>;
  const Cells q = stage(*this, cells_of(state), cells_of(from), h);
  return field_of(*this, {0, nx}, {0, nz}, [&](int i, int k) { return q[k * nx + i]; });
}

double Domain::mass(const std::vector<double>& state) const {
  return std::accumulate(state.begin(), state.begin() + std::ssize(state) / 4, 0.0) * dx() * dz();
}

}  // namespace squall::project
