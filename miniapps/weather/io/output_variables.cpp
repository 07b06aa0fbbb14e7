#include <weather/io/output_variables.hpp>

namespace squall::weather {
namespace {

std::vector<double> series_values(const Solver& solver) {
  const double area = solver.problem().dx() * solver.problem().dz();
  const Totals totals = solver.totals();
  const Extremes u = solver.extremes(rho_u);
  const Extremes w = solver.extremes(rho_w);
  const Extremes theta = solver.extremes(rho_theta);
  return {totals.mass * area, totals.energy * area, u.min, u.max, w.min, w.max, theta.min,
          theta.max};
}

}  // namespace

OutputChoice output_of(const Solver& solver) {
  OutputChoice output{.series_values = [&solver] { return series_values(solver); }};
  for (const Variable v : {rho, rho_u, rho_w, rho_theta}) {
    const auto source = [&solver, v](Interval rows) {
      return solver.rows_on_device(v, Form::primitive, rows);
    };
    output.fields.push_back({.info = output_fields[v].info(), .on_device = source});
  }
  output.fields.push_back(
      {.info = pressure_field.info(), .may_be_absent = true, .on_device = [&solver](Interval rows) {
         return solver.pressure_rows(rows);
       }});
  for (const auto& profile : output_profiles) {
    const auto at = [&solver, member = profile.second](double z) {
      return background_at(solver.problem(), z).*member;
    };
    output.profiles.push_back({profile.first.info(), 0, at});
  }
  for (const OutputVariable& series : output_series) output.series.push_back(series.info());
  return output;
}

}  // namespace squall::weather
