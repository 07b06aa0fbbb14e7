#include <weather/unused_settings.hpp>

#include <atmosphere/bubbles.hpp>

#include <cmath>

namespace squall::weather {
namespace {

std::string grid_text(const Problem& p) {
  return text("the cells are ", p.dx(), " x ", p.dz(), " in a domain of ", p.length, " x ",
              p.height);
}

void account_for_bubbles(const Settings& settings, const Problem& p) {
  std::size_t missing = 0;
  for (std::size_t n = 0; n < p.bubbles.size(); ++n) {
    if (touches_a_cell(p.bubbles[n], p.x_axis(), p.z_axis())) continue;
    if (settings.has("bubble")) {
      settings.reject("bubble",
                      text("cannot be used: bubble ", n + 1,
                           " touches no cell. Lengths are in metres, and ", grid_text(p)));
    }
    settings.notes().ignored("bubble ", n + 1, " of the case ", p.name, ", which touches no cell");
    ++missing;
  }
  if (missing > 0 && missing == p.bubbles.size() && settings.has("case"))
    settings.reject("case", "has no bubble that touches a cell: " + grid_text(p));
}

/// Whether the centre of a cell lies inside the disc of the updraft.
bool updraft_touches_a_cell(const Problem& p) {
  const auto distance = [](double place, double spacing, std::int64_t cells) {
    const double cell = std::min(std::floor(place / spacing), static_cast<double>(cells - 1));
    return place - (cell + 0.5) * spacing;
  };
  const Bump shape = p.updraft_shape();
  return std::hypot(distance(shape.x, p.dx(), p.nx), distance(shape.z, p.dz(), p.nz)) <
         shape.radius_x;
}

}  // namespace

void account_for_start(const Settings& settings, const Problem& base, const Problem& p,
                       const InitialFile* file) {
  account_for_bubbles(settings, p);
  const std::vector<std::string> causes{"bubble", "initial", "case"};
  if (p.bubbles.empty() && p.bubbles_are_temperature != base.bubbles_are_temperature)
    settings.unused("bubble-kind", causes, "needs a bubble");
  const bool sets_density = file != nullptr && !file->has(rho) && file->has(rho_theta);
  if (p.bubbles.empty() && !sets_density && p.bubbles_keep_pressure != base.bubbles_keep_pressure)
    settings.unused("bubble-keeps", causes,
                    "needs a bubble, or fields with theta and without dens");
  if (file == nullptr) return;

  const Notes& notes = settings.notes();
  file->note_defaults(p, notes);
  if (settings.has("case"))
    notes.ignored("any bubbles or wave of the case ", p.name, ", which the initial file replaces");
  if (!file->has(rho_u)) return;
  if (settings.has("wind") && p.wind != base.wind) {
    settings.unused("wind", {"initial"},
                    "cannot be used with an initial file that has uwnd; add it to that field");
  } else if (settings.has("sounding") || (settings.has("case") && p.wind != 0)) {
    notes.ignored("the wind of the ", settings.has("sounding") ? "sounding" : "case",
                  ", which uwnd in the initial file replaces");
  }
}

void account_for_forcing(const Settings& settings, const Problem& p) {
  if (p.updraft != 0 && !updraft_touches_a_cell(p)) {
    settings.reject(settings.has("updraft") ? "updraft" : "case",
                    "has an updraft of 500 m in radius, which touches no cell: " + grid_text(p));
  }
  if (p.inflow == 0) return;
  // The jet's cold air enters at a low pressure, which draws in 10 m/s for each kelvin by itself.
  const double kelvin = std::abs(background_at(p, 0.75 * p.height).theta - p.inflow_theta());
  if (const double least = std::round(10 * kelvin); p.inflow < least) {
    settings.reject(
        settings.has("inflow") ? "inflow" : "case",
        text("needs an inflow of at least ", least, " m/s, since the jet is ", kelvin,
             " K from the air around it, which would drive a faster flow than the jet"));
  }
}

}  // namespace squall::weather
