#include <checks/trial.hpp>
#include <checks/watch.hpp>
#include <project/domain.hpp>

#include <project.hpp>

#include <optional>

namespace squall::lesson {

/// The student's solver on a random state, and what it did in each of its calls.
class ProjectRun {
public:
  static constexpr int steps = 2;
  Activity construction, stepping, weighing;

  /// With `like_a_gpu`, the host may not touch the solver's large arrays.
  ProjectRun(Dice& dice, const Communicator& comm, bool like_a_gpu)
      : domain_{3 * dice.between(15, 20) + 1, dice.between(30, 36)},
        columns_(domain_.columns(comm)),
        start_(dice.numbers(4 * domain_.nx * domain_.nz, -0.01, 0.02)) {
    std::optional<project::Solver> solver;
    construction =
        watch([&] { solver.emplace(domain_.part(comm), domain_.cut(start_, columns_)); });
    const Blocks device_only = like_a_gpu ? fields() : Blocks{};
    stepping = watch(
        [&] {
          for (int step = 0; step < steps; ++step) solver->step(step, domain_.dt());
        },
        device_only);
    weighing = watch([&] { mass_ = solver->mass(); }, device_only);
    state_ = solver->state();
  }

  std::size_t state_bytes() const { return 4 * sizeof(double) * columns_.size * domain_.nz; }

  /// The Views that are as large as the state.
  Blocks fields() const {
    Blocks large = construction.alive;
    std::erase_if(large, [&](const auto& block) { return block.second < state_bytes(); });
    return large;
  }

  void require_right_answers(const std::string& on_state, const std::string& on_mass) const {
    const std::vector<double> expected = domain_.advanced(start_, steps);
    require_near(state_, domain_.cut(expected, columns_), 1e-9, on_state);
    require_near({mass_}, {domain_.mass(expected)}, 1e-9 * domain_.mass(expected), on_mass);
  }

  void require_views() const {
    require(fields().size() >= 2, "the state and the other fields are not yet in Kokkos::Views");
    require(stepping.allocations == 0, "a step allocates Views. Make them in the constructor");
  }

  void require_kernels() const {
    require_views();
    require(stepping.count("for") >= 6 * steps, "each stage of a step must run in parallel_for");
    require(stepping.largest_copy < state_bytes(),
            "a step copies a whole field. The state should stay on the device");
    require(weighing.count("reduce") > 0, "mass() needs a parallel_reduce");
  }

private:
  project::Domain domain_;
  Interval columns_;
  std::vector<double> start_;
  std::vector<double> state_;
  double mass_ = 0;
};

void check_project_views(Dice& dice) {
  const ProjectRun run(dice, Communicator(MPI_COMM_SELF), false);
  run.require_right_answers("the state after two steps is wrong", "the mass is wrong");
  run.require_views();
}

void check_project_kernels(Dice& dice) {
  const ProjectRun run(dice, Communicator(MPI_COMM_SELF), true);
  run.require_kernels();
  run.require_right_answers("the state after two steps is wrong. Does each kernel cover its range?",
                            "the mass is wrong");
}

void check_project_mpi(Dice& dice) {
  const ProjectRun run(dice, Communicator(MPI_COMM_WORLD), false);
  run.require_right_answers(
      "the state after two steps is wrong. Do the ghost columns on each side come from the "
      "neighbour on that side, in every stage?",
      "the mass is wrong. It is the sum over all ranks, on every rank");
  run.require_kernels();
}

const bool has_project = add_check(14, check_project_views) &&
                         add_check(15, check_project_kernels) && add_check(16, check_project_mpi);

}  // namespace squall::lesson
