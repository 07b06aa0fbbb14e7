#include <storm/solver/swaths.hpp>

#include <storm/problem/thermodynamics.hpp>
#include <storm/solver/kinematics.hpp>
#include <storm/solver/phase.hpp>

#include <squall/grid/field.hpp>

namespace squall::storm {

struct Swaths::Storage {
  Field<3> helicity;
  Field<3> updraft;
  Field<3> wind;
};

struct RaiseSwaths {
  Kinematics motion;
  double* helicity;
  double* updraft;
  double* wind;
  Index row;

  KOKKOS_FUNCTION void operator()(Index j, Index i) const {
    const Index place = j * row + i;
    double w = updraft[place];
    for (Index k = 0; k < motion.levels(); ++k) w = greater(motion.wind<along_z>(k, j, i), w);
    const double u = motion.wind<along_x>(0, j, i);
    const double v = motion.wind<along_y>(0, j, i);
    helicity[place] = greater(motion.updraft_helicity(j, i), helicity[place]);
    updraft[place] = w;
    wind[place] = greater(Kokkos::sqrt(u * u + v * v), wind[place]);
  }
};

Swaths::Swaths(const Solver& solver) : solver_(solver) {
  const auto field = [&] { return Field<3>(solver.grid(), "squall::storm::swath", on_floor); };
  storage_ = std::make_unique<Storage>(Storage{field(), field(), field()});
  Kokkos::fence("squall::storm::swath");
}

Swaths::~Swaths() = default;

std::vector<VariableInfo> Swaths::variables() {
  return {{"updraft_helicity_max", "m2 s-2", "greatest updraft helicity so far"},
          {"w_max_swath", "m s-1", "greatest updraft so far"},
          {"wind_max_swath", "m s-1", "greatest wind at the lowest level so far"}};
}

std::vector<StateField> Swaths::fields() const {
  const std::vector<VariableInfo> names = variables();
  return {
      {&storage_->helicity, names[0]}, {&storage_->updraft, names[1]}, {&storage_->wind, names[2]}};
}

void Swaths::update() const {
  static const std::string label = "squall::storm::swaths";
  const auto exec = solver_.instance().as<DefaultExec>();
  const auto values = [](const FieldView& field) { return static_cast<double*>(field.first); };
  phase(exec, "swaths", [&] {
    solver_.fill_wind_ghosts();
    parallel_for(
        exec, label, Bounds<2>(solver_.grid().own(along_y).size, solver_.grid().own(along_x).size),
        RaiseSwaths{Kinematics(solver_), values(storage_->helicity), values(storage_->updraft),
                    values(storage_->wind), storage_->wind.strides[along_y]});
  });
}

}  // namespace squall::storm
