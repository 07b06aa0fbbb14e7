#include <storm/checks/checks.hpp>

#include <storm/problem/cases.hpp>

#include <cmath>

namespace squall::storm {
namespace {

struct Target {
  const char* metric;
  double value;
  double tolerance;
};

/// What others have found for a case at its usual time. docs/storm-accuracy.md has the sources.
struct Published {
  const char* name;
  double side;         ///< of the domain along each horizontal axis that it spans
  bool has_converged;  ///< whether the values also hold on finer cells than the case's own
  std::vector<Target> values;
};

const std::vector<Published>& published() {
  static const std::vector<Published> table{
      {"supercell", 128e3, false, {{"rain_kg", 2.287e9, 0.25 * 2.287e9}}},
      {"supercell", 64e3, false, {{"rain_kg", 2.309e9, 0.25 * 2.309e9}}},
      {"squall-line", 150e3, false, {{"rain_mean_mm", 1.27, 0.3}}},
      {"thermal", 20e3, false, {{"w_min", -8.58, 0.75}, {"w_max", 14.54, 0.75}}},
      {"density-current", 51200, true, {{"front_metres", 15537, 250}, {"theta_min", -9.77, 0.3}}}};
  return table;
}

/// The one horizontal axis that a problem in two dimensions spans.
Axis plane_of(const Problem& p) { return p.spans(along_x) ? along_x : along_y; }

bool applies(const Published& known, const Problem& p) {
  const Problem usual = standard_case(p.name);
  const auto suits = [&](int axis, int like) {
    const double spacing = p.spacing(axis);
    return known.has_converged ? spacing <= usual.spacing(like) : spacing == usual.spacing(like);
  };
  const auto is_alike = [&](Axis axis) {
    return p.extent(axis) == known.side && suits(axis, along_x);
  };
  const bool has_shape = usual.spans(along_y) ? is_alike(along_x) && is_alike(along_y)
                         : p.spans(along_x)
                             ? is_alike(along_x) && !p.spans(along_y)
                             : is_alike(along_y) && std::isfinite(usual.bubbles[0].radius_y);
  return has_shape && p.height == usual.height && suits(along_z, along_z) && p.sounding.empty() &&
         p.wind_x == 0 && p.wind_y == 0 && p.bubbles == usual_bubbles(p) &&
         p.viscosity == usual.viscosity && p.damping == usual.damping;
}

/// How far beyond the middle of the domain theta' last crosses -1 K in the lowest cells.
double front_metres(const Solver& solver) {
  const Axis axis = plane_of(solver.problem());
  const std::vector<double> own = solver.layers(Quantity::theta, {0, 1});
  const Communicator& comm = solver.grid().comm();
  const std::int64_t first = solver.grid().own(axis).first;
  double last = -1;  // the number of the last cold cell
  for (std::int64_t n = 0; n < std::ssize(own); ++n) {
    if (own[n] <= -1) last = static_cast<double>(first + n);
  }
  const auto cell = static_cast<std::int64_t>(comm.max(last));
  if (cell < 0) return 0;
  const auto value_of = [&](std::int64_t n) {
    return comm.sum(n >= first && n < first + std::ssize(own) ? own[n - first] : 0.0);
  };
  const double cold = value_of(cell);
  const double warm = value_of(cell + 1);
  const double cells = static_cast<double>(cell) + 0.5 + (-1 - cold) / (warm - cold);
  return cells * solver.problem().spacing(axis) - solver.problem().extent(axis) / 2;
}

}  // namespace

void judge_by_literature(const Solver& solver, const Lineage& lineage, Result& result) {
  const Problem& p = solver.problem();
  if (p.name == "density-current" && !(p.spans(along_x) && p.spans(along_y)))
    result.metrics.emplace_back("front_metres", front_metres(solver));
  const double time = find_case(p.name).time;
  const bool is_time = std::abs(result.metric("time") - time) < 1e-6 && !lineage.is_branch;
  const auto known = std::ranges::find_if(published(), [&](const Published& each) {
    return each.name == p.name && is_time && applies(each, p);
  });
  if (known == published().end()) {
    result.checks.push_back(Check::skipped(
        "published",
        text("values are known for the case's own cells and physics, at ", time, " s")));
    return;
  }
  for (const auto& [metric, value, tolerance] : known->values)
    result.checks.push_back(
        Check::between(metric, result.metric(metric), value - tolerance, value + tolerance));
}

}  // namespace squall::storm
