#include <storm/checks/checks.hpp>

#include <atmosphere/benchmarks.hpp>
#include <storm/problem/cases.hpp>

#include <cmath>

namespace squall::storm {
namespace {

/// What others have found for a case at its usual time. docs/storm-accuracy.md has the sources.
struct Published {
  const char* name;
  double side;         ///< of the domain along each horizontal axis that it spans
  bool has_converged;  ///< whether the values also hold on finer cells than the case's own
  std::vector<PublishedValue> values;
  const char* microphysics = "kessler";
  bool is_turbulent = false;
};

const std::vector<Published>& published() {
  using atmosphere::bryan_fritsch, atmosphere::straka;
  static const std::vector<Published> table{
      {"supercell", 128e3, false, {{"rain_kg", 2.287e9, 0.25 * 2.287e9}}},
      {"supercell", 64e3, false, {{"rain_kg", 2.309e9, 0.25 * 2.309e9}}},
      {"supercell",
       64e3,
       false,
       {{"snow_kg", 1.968e9, 0.3 * 1.968e9}, {"graupel_kg", 5.813e9, 0.3 * 5.813e9}},
       "ice"},
      {"supercell",
       64e3,
       false,
       {{"snow_kg", 1.909e9, 0.3 * 1.909e9}, {"graupel_kg", 5.284e9, 0.3 * 5.284e9}},
       "ice",
       true},
      {"squall-line", 150e3, false, {{"rain_mean_mm", 1.27, 0.3}}},
      {"thermal", 20e3, false, {bryan_fritsch.begin(), bryan_fritsch.end()}},
      {"density-current", 51200, true, {straka.begin(), straka.end()}}};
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
         p.noise == 0 && p.wind_x == 0 && p.wind_y == 0 && p.bubbles == usual_bubbles(p) &&
         p.viscosity == usual.viscosity && p.damping == usual.damping &&
         p.microphysics == known.microphysics && p.is_turbulent == known.is_turbulent;
}

double front_metres(const Solver& solver) {
  const Axis axis = plane_of(solver.problem());
  const Grid& grid = solver.grid();
  return atmosphere::front_metres(grid.comm(), solver.layers(Quantity::theta, {0, 1}),
                                  grid.own(axis).first, grid.total(axis), grid.axis(axis).length);
}

}  // namespace

void judge_by_literature(const Solver& solver, bool is_branch, Result& result) {
  const Problem& p = solver.problem();
  if (p.name == "density-current" && !(p.spans(along_x) && p.spans(along_y)))
    result.metrics.emplace_back("front_metres", front_metres(solver));
  const double time = find_case(p.name).time;
  const bool is_time = std::abs(result.metric("time") - time) < 1e-6 && !is_branch;
  const auto known = std::ranges::find_if(published(), [&](const Published& each) {
    return each.name == p.name && is_time && applies(each, p);
  });
  if (known == published().end()) {
    result.checks.push_back(Check::skipped(
        "published",
        text("values are known for the case's own cells and physics, at ", time, " s")));
    return;
  }
  check_published(known->values, "", result);
}

}  // namespace squall::storm
