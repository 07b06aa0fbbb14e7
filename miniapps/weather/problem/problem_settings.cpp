#include <weather/problem/problem_settings.hpp>

#include <weather/problem/background.hpp>
#include <weather/problem/exact_wave.hpp>

#include <squall/runtime/table.hpp>

namespace squall::weather {
namespace {

using atmosphere::read_bubbles;

/// Sixth-order faces carry the shortest sound waves 16% faster, and so need a shorter step.
constexpr double sixth_order_cfl = 1.25;

/// Sets `value` to `second` or `first`, if the key is given as the word for that one.
template <class Value>
void choose(const Settings& s, const char* key, const std::vector<std::string>& words, Value first,
            Value second, Value& value) {
  if (s.has(key)) value = s.choice(key, words) == words[0] ? first : second;
}

void override_background(const Settings& s, const Sounding& sounding, Problem& p) {
  if (!sounding.empty() && sounding != p.sounding) {
    p.sounding = sounding;
    p.theta = sounding.levels()[0].theta;
    p.buoyancy_frequency = p.wind = 0;
  }
  p.wind = s.real("wind", p.wind, -300, 300);
  const double theta = s.real("theta", p.theta, 100, 1000);
  const double frequency =
      s.real("buoyancy-frequency",
             p.wave != 0 && theta != p.theta ? isothermal_frequency(theta) : p.buoyancy_frequency,
             0, 0.05);
  if (p.sounding.empty()) {
    p.theta = theta;
    p.buoyancy_frequency = frequency;
    if (frequency > 0 && frequency < 1e-4)
      s.reject("buoyancy-frequency", "must be 0, or at least 1e-4");
    return;
  }
  for (const auto& [key, differs] :
       {std::pair{"theta", theta != p.theta}, {"buoyancy-frequency", frequency != 0}}) {
    if (differs) s.unused(key, {"sounding"}, "cannot be used with a sounding");
  }
  const double top = p.sounding.levels().back().z;
  if (top < p.height) {
    s.reject(s.has("sounding") ? "sounding" : "height",
             text("cannot be used: the sounding ends at ", top, " m, and the lid is at ", p.height,
                  " m"));
  }
}

void override_scheme(const Settings& s, Problem& p) {
  const FaceOrder faces = p.faces;
  choose(s, "faces", {"fourth", "sixth"}, FaceOrder::fourth, FaceOrder::sixth, p.faces);
  if (p.faces > faces) p.cfl = std::min(p.cfl, sixth_order_cfl);
  p.cfl = s.real("cfl", p.cfl, 1e-6, 1000);
  choose(s, "walls", {"copy", "linear"}, WallKind::copy, WallKind::linear, p.walls);
  choose(s, "precision", {"double", "single"}, false, true, p.single_precision);
  const std::string damping = s.one_of({"hyperviscosity", "damping-rate"});
  if (damping.empty()) return;
  p.hyperviscosity = damping == "hyperviscosity" ? s.real(damping, 0, 0, 100) : 0;
  p.damping_rate = damping == "damping-rate" ? s.real(damping, 0, 0, 1e6) : 0;
}

}  // namespace

std::vector<Option> problem_options() {
  return {{"case", "NAME", comma_list(case_names()) + " (" + case_names()[0] + ")"},
          {"nx", "N", "cells across (400)"},
          {"nz", "N", "cells up (nx / 2)"},
          {"length", "M", "of the domain (20000)"},
          {"height", "M", "of the domain (10000)"},
          {"theta", "K", "the background's potential temperature at the ground (300)"},
          {"buoyancy-frequency", "1/S", "of the background (by case)"},
          {"sounding", "FILE", "or the background by height, as WRF's input_sounding; it is dry"},
          {"wind", "M/S", "the initial wind (by case); it is added to a sounding's"},
          {"bubble", "K,X,Z,RX,RZ", "replaces the case's bubbles; may be repeated, or none", true},
          {"bubble-kind", "KIND", "what a bubble changes: theta (default) or temperature"},
          {"bubble-keeps", "WHAT", "what a bubble leaves unchanged: density (default) or pressure"},
          {"updraft", "M/S2", "the strength of the gravity-wave source (by case)"},
          {"inflow", "M/S", "the speed of the injected jet: 0, or at least 20 (by case)"},
          {"viscosity", "M2/S", "diffusion of u, w and theta (0)"},
          {"hyperviscosity", "BETA", "damping of the shortest waves, in each sweep (0.05)"},
          {"damping-rate", "1/S", "or their damping in each second, whatever the step"},
          {"walls", "copy|linear", "ghost cells of first or second order (copy)"},
          {"faces", "fourth|sixth", "the order of the values at faces (fourth)"},
          {"cfl", "C", "dt is C min(dx, dz) / 450 (1.5, or less if that is not safe)"},
          {"precision", "double|single", "of the state and its arithmetic (double)"}};
}

Problem case_of(const Settings& s) {
  Problem p =
      standard_case(s.choice("case", case_names()), s.real("length", Problem().length, 1, 1e9));
  p.nx = s.integer("nx", p.nx, 1, most_cells);
  p.nz = std::max<std::int64_t>(p.nx / 2, sweep_reach);
  return p;
}

Problem overridden(Problem p, const Settings& s, const Sounding& sounding) {
  if (s.has("case")) p.name = s.choice("case", case_names());
  p.nx = s.integer("nx", p.nx, 1, most_cells);
  p.nz = s.integer("nz", p.nz, 1, most_cells);
  p.length = s.real("length", p.length, 1, 1e9);
  p.height = s.real("height", p.height, 1, 1e6);
  override_background(s, sounding, p);
  if (s.has("initial") && !read_bubbles(s).empty())
    s.unused("bubble", {"initial"},
             "cannot be used with --initial; add the bubble to the fields of that file");
  if (s.has("bubble") && !s.has("initial")) p.bubbles = read_bubbles(s);
  choose(s, "bubble-kind", {"theta", "temperature"}, false, true, p.bubbles_are_temperature);
  choose(s, "bubble-keeps", {"density", "pressure"}, false, true, p.bubbles_keep_pressure);
  p.updraft = s.real("updraft", p.updraft, -100, 100);
  p.inflow = s.real("inflow", p.inflow, 0, 300);
  p.viscosity = s.real("viscosity", p.viscosity, 0, 1e9);
  override_scheme(s, p);

  if (p.nz >= sweep_reach && !reaches_only_air(p)) {
    s.reject("height",
             "takes the ghost cells above the top of this atmosphere, where the pressure is zero");
  }
  return p;
}

}  // namespace squall::weather
