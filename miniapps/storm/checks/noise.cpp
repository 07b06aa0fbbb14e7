#include <storm/checks/noise.hpp>

#include <storm/problem/time_step.hpp>

#include <fmt/format.h>

#include <cmath>

namespace squall::storm {
namespace {

/// Random numbers would have 0.375, and a storm has about 0.1.
constexpr double largest_share = 0.45;
constexpr int fewest_judged_layers = 8;

/// Whether the air between two layers cannot overturn by itself, as it could in thin real layers.
/// It must be far from saturation, and have a Richardson number of at least 1/4.
bool is_calm(const Layer& below, const Layer& above, double dz) {
  const double buoyancy = gravity * dz * (above.theta / below.theta - 1);
  const double shear = std::pow(above.u - below.u, 2) + std::pow(above.v - below.v, 2);
  return 4 * buoyancy >= shear && std::max(humidity_of(below), humidity_of(above)) < 0.9;
}

}  // namespace

NoiseWatch::NoiseWatch(const Solver& solver)
    : solver_(solver),
      is_judged_(solver.background().size()),
      harmless_(std::max(0.05, fastest_dry_parcel(solver.problem(), solver.background()) / 2)) {
  const Background& air = solver.background();
  const double dz = solver.problem().spacing(along_z);
  for (std::size_t k = 1; k + 1 < air.size(); ++k)
    is_judged_[k] = is_calm(air[k - 1], air[k], dz) && is_calm(air[k], air[k + 1], dz) ? 1 : 0;
  if (std::ranges::count(is_judged_, 1) < fewest_judged_layers) is_judged_.clear();
}

void NoiseWatch::look() {
  if (is_judged_.empty()) return;
  const Zigzag now = solver_.zigzag(is_judged_);
  if (now.largest > harmless_ && now.share > worst_.share) worst_ = now;
}

Check NoiseWatch::check() const {
  if (is_judged_.empty()) {
    return Check::skipped(
        "noise", text("fewer than ", fewest_judged_layers, " layers have stable, unsaturated air"));
  }
  return Check::at_most(
      "noise", worst_.share, largest_share,
      fmt::format("the wind alternates from layer to layer by up to {:.2g} m/s; start a new run "
                  "with --dt {:.6g}, or with a --viscosity",
                  worst_.largest, round_step_below(solver_.problem().dt / 2)));
}

}  // namespace squall::storm
