#include <storm/checks/forecast.hpp>

#include <fmt/format.h>

namespace squall::storm {

std::string indices_text(const Indices& indices) {
  return fmt::format("sounding: CAPE {:.0f} J/kg, inhibition {:.0f} J/kg, {}", indices.cape,
                     indices.inhibition,
                     indices.shear ? fmt::format("shear from 0 to 6 km {:.1f} m/s", *indices.shear)
                                   : "too shallow for the shear from 0 to 6 km");
}

void describe_storm(const Solver& solver, const Indices& indices, Result& result,
                    const Console& console) {
  constexpr double time_to_grow = 1200;  // in seconds
  constexpr double weak_updraft = 3;     // in m/s
  constexpr double drizzle = 0.1;        // in mm
  result.metrics.insert(result.metrics.end(),
                        {{"cape", indices.cape}, {"inhibition", indices.inhibition}});
  if (indices.shear) result.metrics.emplace_back("shear_0_6km", *indices.shear);

  const Problem& p = solver.problem();
  if (!solver.is_moist() || (p.bubbles.empty() && p.noise == 0) ||
      result.metric("time") < time_to_grow)
    return;
  const bool has_storm =
      !(result.metric("w_max") < weak_updraft && result.metric("rain_max_mm") < drizzle);
  result.metrics.emplace_back("has_storm", has_storm);
  if (has_storm) return;
  console.line(fmt::format(
      "the {} has started no storm in {:.6g} s: the strongest updraft is {:.2g} m/s. {}",
      p.bubbles.empty() ? "noise" : "bubble", result.metric("time"), result.metric("w_max"),
      indices.cape < 100 ? "This air has next to no CAPE"
                         : "Try a warmer --bubble, or a longer --time"));
}

}  // namespace squall::storm
