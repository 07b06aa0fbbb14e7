#include <weather/physics/domain.hpp>

#include <atmosphere/bump.hpp>
#include <weather/problem/background.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/runtime/device.hpp>

namespace squall::weather {
namespace {

/// The background at `count` heights that are dz apart, from `first` cells above the ground.
template <class Real>
Array<Level<Real>*> levels(const Problem& problem, double first, Index count) {
  std::vector<Level<Real>> table;
  table.reserve(count);
  for (Index n = 0; n < count; ++n) {
    const Background air = background_at(problem, (first + static_cast<double>(n)) * problem.dz());
    const double rho_theta = air.rho * air.theta;
    Level<Real>& level = table.emplace_back();
    level.rho = static_cast<Real>(air.rho);
    level.rho_theta = static_cast<Real>(rho_theta);
    level.scaled_rho = Real(face_scale) * level.rho;
    level.scaled_rho_theta = Real(face_scale) * level.rho_theta;
    level.per_scaled_rho_theta = static_cast<Real>(1 / (face_scale * rho_theta));
    level.scaled_pressure = static_cast<Real>(face_scale * air.pressure);
  }
  return to_device("squall::weather::levels", table);
}

template <class Real> Walls<Real> walls_of(const Problem& p) {
  const auto ratio = [&](double height, double inwards) {
    return static_cast<Real>(background_at(p, height).rho / background_at(p, height + inwards).rho);
  };
  Walls<Real> walls{static_cast<int>(p.nz), p.walls, {}, {}};
  for (int depth = 0; depth <= p.reach(); ++depth) {
    walls.floor_ratios[depth] = ratio((0.5 - depth) * p.dz(), p.dz());
    walls.lid_ratios[depth] = ratio(p.height + (depth - 0.5) * p.dz(), -p.dz());
  }
  return walls;
}

/// The cells whose centres are within `reach` of `centre`, if `strength` is not zero.
Range cells_near(double strength, double centre, double reach, double spacing, Index count) {
  Range range;
  for (int n = 0; strength != 0 && n < count; ++n) {
    if (std::abs((n + 0.5) * spacing - centre) > reach) continue;
    range = {range.end == 0 ? n : range.begin, n + 1};
  }
  return range;
}

/// The shortest range with all of `cells` that a block or its ghost cells copy. An axis that does
/// not wrap round has the period 0.
Range within_reach(Range cells, Interval block, Index period) {
  const Range held{static_cast<int>(block.first) - longest_reach,
                   static_cast<int>(block.end()) + longest_reach};
  const auto shift = static_cast<int>(period);
  Range range;
  for (int n = cells.begin; n < cells.end; ++n) {
    if (held.holds(n) || held.holds(n - shift) || held.holds(n + shift))
      range = {range.end == 0 ? n : range.begin, n + 1};
  }
  return range;
}

/// The values of a bump at the centres of a box of cells.
template <class Real>
Array<Real**> tabulate(const Bump& bump, Range columns, Range rows, double dx, double dz) {
  const Array<Real**> values(uninitialized("squall::weather::updraft"), rows.size(),
                             columns.size());
  parallel_for(
      "squall::weather::updraft", Bounds<2>(rows.size(), columns.size()),
      KOKKOS_LAMBDA(int k, int i) {
        values(k, i) = static_cast<Real>(
            bump_at(bump, (columns.begin + i + 0.5) * dx, (rows.begin + k + 0.5) * dz));
      });
  fence_device();  // The sweeps may run on another instance.
  return values;
}

}  // namespace

template <class Real>
DomainTables<Real>::DomainTables(const Problem& p)
    : cells_(levels<Real>(p, 0.5 - stage_reach, p.nz + Index{2} * stage_reach)),
      faces_(levels<Real>(p, 0, p.nz + 1)) {
  domain_ = {.nx = static_cast<int>(p.nx),
             .nz = static_cast<int>(p.nz),
             .cell_levels = cells_.data() + stage_reach,
             .face_levels = faces_.data(),
             .walls = walls_of<Real>(p),
             .inflow = {.rows = cells_near(p.inflow, 0.75 * p.height, p.height / 16, p.dz(), p.nz),
                        .speed = static_cast<Real>(p.inflow),
                        .theta = static_cast<Real>(p.inflow_theta())},
             .updraft = {}};
}

template <class Real>
DomainTables<Real>::DomainTables(const Problem& p, const Subdomain& block) : DomainTables(p) {
  const Bump shape = p.updraft_shape();
  const Range columns =
      within_reach(cells_near(p.updraft, shape.x, shape.radius_x, p.dx(), p.nx), block.x.own, p.nx);
  const Range rows =
      within_reach(cells_near(p.updraft, shape.z, shape.radius_z, p.dz(), p.nz), block.z.own, 0);
  if (columns.size() == 0 || rows.size() == 0) return;
  accelerations_ = tabulate<Real>(shape, columns, rows, p.dx(), p.dz());
  domain_.updraft = {columns, rows, accelerations_.data()};
}

template class DomainTables<float>;
template class DomainTables<double>;

}  // namespace squall::weather
