#include <storm/solver/solver.hpp>

#include <storm/problem/time_step.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/array/transfer.hpp>
#include <squall/grid/ghost_exchange.hpp>

namespace squall::storm {

Solver::Solver(const Problem& problem, const Variant& variant, const Communicator& comm,
               const ExecInstance& instance)
    : problem_(problem),
      background_(background_of(problem)),
      grid_(comm, problem.grid_axes()),
      instance_(instance),
      is_moist_(storm::is_moist(background_)),
      time_in_ground_frame_(StepLimits(problem, background_).time_in_ground_frame(problem.dt)),
      bytes_(variant.bytes(problem, static_cast<double>(grid_.own(along_x).size),
                           static_cast<double>(grid_.own(along_y).size))) {
  require(std::ssize(background_) == problem.nz, "the atmosphere has no air at the lid");
  const double layer = static_cast<double>(grid_.own(along_x).size * grid_.own(along_y).size);
  // Files are written and read back a layer at a time, or a few of them.
  require_memory(comm,
                 text("a grid of ", problem.nx, " x ", problem.ny, " x ", problem.nz, " cells"),
                 bytes_ + 8 * layer, 32 * layer);
  comm.all_succeed([&] {
    const auto layers =
        std::make_shared<Array<Layer*>>(to_device("squall::storm::background", background_));
    layers_on_device_ = {layers, layers->data()};
    stepper_ = variant.make({problem_, background_, layers->data(), grid_, instance_});
  });
  state_ = stepper_->state();
  set_initial_state();
}

void Solver::step(double dt, double time) {
  stepper_->move(dt, frame_at(time));
  if (is_moist_) stepper_->precipitate(dt);
}

void Solver::fill_wind_ghosts() const {
  if (!of_winds_) {
    of_winds_ =
        std::make_shared<GhostExchange>(grid_, FieldList{state_[rho], state_[rho_v], state_[rho_u]},
                                        GhostChoice{.corners = true, .depths = {0, 1, 1}});
  }
  of_winds_->run(instance_.as<DefaultExec>());
}

Totals Solver::totals() const {
  const auto sum = [&](int variable) { return sum_of(grid_, *state_[variable], instance_); };
  const double volume = problem_.cell_volume();
  double water = 0;
  for (int kind = 0; kind < species_count(); ++kind) water += sum(rho_qv + kind);
  return {volume * sum(rho), volume * water + rain()};
}

double Solver::mass_of(int species) const {
  return problem_.cell_volume() * sum_of(grid_, *state_[rho_qv + species], instance_);
}

double Solver::rain() const {
  return problem_.spacing(along_x) * problem_.spacing(along_y) *
         sum_of(grid_, water_on_ground(), instance_);
}

double Solver::background_mass() const {
  double column = 0;
  for (const Layer& layer : background_) column += layer.rho * problem_.spacing(along_z);
  return column * problem_.length * problem_.width;
}

}  // namespace squall::storm
