#include <storm/problem/problem_settings.hpp>

#include <storm/problem/cases.hpp>
#include <storm/problem/time_step.hpp>

#include <fmt/format.h>

#include <cmath>

namespace squall::storm {
namespace {

void read_grid(const Settings& s, Problem& p) {
  p.nx = s.integer("nx", p.nx, 1, most_columns);
  p.ny = s.integer("ny", p.ny, 1, most_columns);
  p.nz = s.integer("nz", p.nz, 2, most_levels);
  p.length = s.real("length", p.length, 1, 1e10);
  p.width = s.real("width", p.width, 1, 1e10);
  p.height = s.real("height", p.height, 1, 1e5);
  if (p.nx == 1 && p.ny == 1)
    s.reject(s.has("nx") ? "nx" : "ny", "leaves a single column, in which no air can move");
}

void read_wind(const Settings& s, Problem& p) {
  const std::string words = s.string("wind", "0,0");
  const std::size_t comma = words.find(',');
  p.wind_x = parse_real(words.substr(0, comma)).value_or(NAN);
  p.wind_y = comma == std::string::npos ? NAN : parse_real(words.substr(comma + 1)).value_or(NAN);
  if (s.list("wind").size() > 1 || !(std::abs(p.wind_x) <= 100 && std::abs(p.wind_y) <= 100))
    s.reject_value("wind", "must be U,V, each from -100 to 100 m/s");
}

void require_air(const Settings& s, const Problem& p, const Background& background) {
  const double dz = p.spacing(along_z);
  if (!p.sounding.empty()) {
    if (p.wave != 0) s.reject("sounding", "cannot be used: the exact wave needs its own air");
    if (const double top = p.sounding.levels().back().z; top < p.height - dz / 2) {
      s.reject(
          s.has("sounding") ? "sounding" : "height",
          text("cannot be used: the sounding ends at ", top, " m, and the highest cells are at ",
               p.height - dz / 2, " m; give a lower --height"));
    }
  }
  if (std::ssize(background) < p.nz) {
    s.reject(s.has("height")     ? "height"
             : s.has("sounding") ? "sounding"
                                 : "nz",
             text("cannot be used: this atmosphere has no air above ",
                  static_cast<double>(background.size()) * dz, " m, and the lid is at ", p.height,
                  " m"));
  }
}

/// A little more than saturation comes from rounding, or from another formula for it.
void account_for_humidity(const Settings& s, const Problem& p, const Background& background) {
  double largest = 0;
  for (int k = 0; k < std::ssize(background); ++k) {
    const double humidity = humidity_of(background[k]);
    const double grams = 1000 * background[k].qv;
    largest = std::max(largest, humidity);
    if (!s.has("sounding") || humidity <= 1.5 || grams - grams / humidity < 0.2) continue;
    s.reject(
        "sounding",
        fmt::format("cannot be used: at {:g} m it has {:.3g} g/kg of vapour, where saturated "
                    "air holds {:.3g}. Its columns must be height, theta, mixing ratio, u and v",
                    (k + 0.5) * p.spacing(along_z), grams, grams / humidity));
  }
  if (largest > 1.01) {
    s.notes().assumed("the background has up to ", std::round(100 * largest),
                      "% humidity, and the excess condenses in the first step");
  }
}

/// Whether the centre of some cell lies inside it.
bool touches_a_cell(const Bump& bubble, const Problem& p) {
  const std::array<double, axes> centre{bubble.z, bubble.y, bubble.x};
  const std::array<double, axes> radius{bubble.radius_z, bubble.radius_y, bubble.radius_x};
  double squared = 0;
  for (int axis = 0; axis < axes; ++axis) {
    if (!p.spans(axis)) continue;
    const double cell = std::clamp(std::floor(centre[axis] / p.spacing(axis)), 0.0,
                                   static_cast<double>(p.cells(axis) - 1));
    squared += std::pow((centre[axis] - (cell + 0.5) * p.spacing(axis)) / radius[axis], 2);
  }
  return squared < 1;
}

void read_bubbles(const Settings& s, Problem& p) {
  p.bubbles = s.has("bubble") ? atmosphere::read_bubbles_in_space(s) : usual_bubbles(p);
  const std::string grid =
      text("the cells are ", p.spacing(along_x), " x ", p.spacing(along_y), " x ",
           p.spacing(along_z), " in a domain of ", p.length, " x ", p.width, " x ", p.height);
  double kelvin = 0;
  for (std::size_t n = 0; n < p.bubbles.size(); ++n) {
    const Bump& b = p.bubbles[n];
    kelvin += std::abs(b.amplitude);
    const bool is_inside = b.x >= 0 && b.x <= p.length && b.y >= 0 && b.y <= p.width;
    if (is_inside && touches_a_cell(b, p)) continue;
    if (s.has("bubble")) {
      s.reject("bubble", text("cannot be used: bubble ", n + 1,
                              is_inside ? " touches no cell" : " lies outside the domain",
                              ". Lengths are in metres, and ", grid));
    }
    if (s.has("case")) s.reject("case", "has no bubble that touches a cell: " + grid);
    s.notes().ignored("the bubble of the case ", p.name, ", which touches no cell");
    p.bubbles.clear();
  }
  if (kelvin > 100) s.reject("bubble", "cannot be used: the bubbles add up to more than 100 K");
}

void read_noise(const Settings& s, Problem& p) {
  p.noise = s.real("noise", 0, 0, 5);
  if (p.noise > 0) {
    p.seed = s.integer("seed", 0, 0, INT64_MAX);
    return;
  }
  s.unused("seed", {"noise"}, "has no effect without --noise");
  if (!p.spans(along_x) || !p.spans(along_y) || p.bubbles.empty() || p.wave != 0) return;
  for (const auto& [radius, axis] : {std::pair{&Bump::radius_y, 'y'}, {&Bump::radius_x, 'x'}}) {
    if (std::ranges::all_of(p.bubbles, [](double r) { return std::isinf(r); }, radius)) {
      s.notes().assumed("no --noise, so nothing varies along ", axis,
                        " and the run is copies of one slice; --noise 0.25 lets it break up");
    }
  }
}

/// A problem that has no steps yet, and what they must allow for.
struct Flow {
  Problem problem;
  StepLimits limits;
};

Flow read_flow(const Settings& s, const Sounding& sounding) {
  Problem p = standard_case(s.choice("case", names_of(cases())));
  read_grid(s, p);
  p.sounding = sounding;
  read_wind(s, p);
  read_numerics(s, p);
  if (p.is_single) p.wave *= 100;  // The usual one would be lost in the last bits of the wind.
  p.viscosity = s.real("viscosity", p.viscosity, 0, 1e6);
  p.damping = s.real("damping", p.damping, 0, 10);
  const Background background = background_of(p);
  require_air(s, p, background);
  account_for_humidity(s, p, background);
  if (p.microphysics != Problem().microphysics && !is_moist(background))
    s.reject("microphysics", "has no effect, since the air is dry");
  read_bubbles(s, p);
  read_noise(s, p);
  const StepLimits limits(p, background);
  if (const double mach = limits.mach(); mach > largest_mach) {
    s.reject(s.has("wind")       ? "wind"
             : s.has("sounding") ? "sounding"
                                 : "height",
             text("cannot be used: the wind reaches ", std::round(100 * mach),
                  "% of the speed of sound, and the scheme is meant for up to ", 100 * largest_mach,
                  '%'));
  }
  if (p.damping > 0 && background.back().damping == 0 && s.has_flag("damping"))
    s.reject("damping", "needs at least 5 layers of cells");
  return {p, limits};
}

void read_steps(const Settings& s, const StepLimits& limits, Problem& p) {
  p.dt = s.real("dt", p.dt, 1e-12, 1e4);
  if (p.microphysics == "ice" && p.dt >= 180) s.reject("dt", "must be under 180 s with ice");
  if (p.dt > limits.longest_dt()) {
    s.reject("dt", text("is too long for the background's wind and sound, or for the viscosity; ",
                        limits.safe_dt(), " s is safe"));
  }
  const int usual = std::max(p.sound_steps, limits.usual_sound_steps(p.dt));
  p.sound_steps =
      static_cast<int>(s.integer("sound-steps", usual, fewest_sound_steps, most_sound_steps));
  if (p.sound_steps < limits.needed_sound_steps(p.dt)) {
    s.reject("sound-steps", text("must be at least ", limits.needed_sound_steps(p.dt),
                                 " for a step of ", p.dt, " s"));
  }
}

}  // namespace

void read_numerics(const Settings& settings, Problem& problem) {
  problem.microphysics = settings.choice("microphysics", scheme_names());
  problem.is_turbulent = settings.choice("turbulence", {"none", "smagorinsky"}) != "none";
  problem.is_single = settings.choice("precision", {"double", "single"}) == "single";
}

std::vector<Option> problem_options() {
  return {
      {"case", "NAME", comma_list(names_of(cases())) + " (" + cases()[0].name + ")"},
      {"nx", "N", "cells along x (by case: 128)"},
      {"ny", "N", "cells along y; 1 gives two dimensions (by case: 128)"},
      {"nz", "N", "cells up (by case: 40)"},
      {"length", "M", "of the domain, along x (by case: 128000)"},
      {"width", "M", "of the domain, along y (by case: 128000)"},
      {"height", "M", "of the domain (by case: 20000)"},
      {"sounding", "FILE", "the background by height, as WRF's input_sounding"},
      {"wind", "U,V", "added to the background's wind, to keep a storm in place (0,0)", true},
      {"bubble", "K,X,Y,Z,RX,RY,RZ", "replaces the case's bubble; may be repeated, or none", true},
      {"noise", "K", "the largest random departure of theta in each cell at the start (0)"},
      {"seed", "N", "of that noise (0)"},
      {"microphysics", "kessler|ice", "warm rain, or six classes of water (kessler)"},
      {"turbulence", "none|smagorinsky", "mixing by eddies that are smaller than a cell (none)"},
      {"precision", "double|single", "of the state and its arithmetic (double)"},
      {"viscosity", "M2/S", "diffusion of the winds, theta and the water (by case: 0)"},
      {"damping", "1/S", "of w in the highest quarter, at the lid (by case: 0.2)"},
      {"dt", "S", "the time step (a safe one)"},
      {"sound-steps", "N", "in each time step (as many as it needs)"}};
}

Problem read_problem(const Settings& settings, const Sounding& sounding) {
  auto [p, limits] = read_flow(settings, sounding);
  p.dt = limits.safe_dt();
  read_steps(settings, limits, p);
  return p;
}

Problem read_branched_problem(const Settings& settings, const Settings& given,
                              const Sounding& sounding) {
  auto [p, limits] = read_flow(settings, sounding);
  p.dt = settings.real("dt", 0, 1e-12, 1e4);
  if (!given.has("dt") && p.dt > limits.safe_dt()) {
    settings.notes().assumed("--dt ", limits.safe_dt(), ", since ", p.dt,
                             " s is not safe for this branch");
    p.dt = limits.safe_dt();
  } else if (!given.has("dt")) {
    p.sound_steps = static_cast<int>(settings.integer("sound-steps", 0, 0, most_sound_steps));
  }
  read_steps(given, limits, p);
  return p;
}

}  // namespace squall::storm
