#include <checks/project_kernels.hpp>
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

    solver.emplace(domain_.part(comm), domain_.cut(start_, columns_));
    solver->step(0, domain_.dt());
    after_one_step_ = solver->state();
  }

  std::size_t state_bytes() const { return 4 * sizeof(double) * columns_.size * domain_.nz; }

  /// The Views that are as large as the state.
  Blocks fields() const {
    Blocks large = construction.alive;
    std::erase_if(large, [&](const auto& block) { return block.second < state_bytes(); });
    return large;
  }

  void require_right_answers(Dice& dice, const std::string& on_mass) const {
    const std::vector<double> expected = domain_.advanced(start_, steps);
    require_state(dice, "one step", after_one_step_, domain_.advanced(start_, 1));
    require_state(dice, "two steps", state_, expected);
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
  void require_state(Dice& dice, const std::string& when, const std::vector<double>& found,
                     const std::vector<double>& whole) const {
    const std::vector<double> expected = domain_.cut(whole, columns_);
    require(found.size() == expected.size(), "state() gives ", found.size(), " values, not ",
            expected.size());
    constexpr int reach = 6;  // of the three stages of a sweep
    std::string first;
    bool only_at_the_sides = true;
    for (std::int64_t place = 0; place < std::ssize(found); ++place) {
      if (std::abs(found[place] - expected[place]) <= 1e-9) continue;
      const std::int64_t i = place % columns_.size;
      const std::int64_t row = place / columns_.size;
      only_at_the_sides = only_at_the_sides && (i < reach || i >= columns_.size - reach);
      if (first.empty())
        first = cell_text(static_cast<int>(row / domain_.nz), row % domain_.nz + 2, i + 2,
                          found[place], expected[place]);
    }
    if (first.empty()) return;
    const std::string right = KernelTrials<project::Part>(domain_, dice).try_each();
    fail(
        "the state after ", when, " first differs in the cell ", first, ". ",
        only_at_the_sides
            ? "Only cells near the sides are wrong, so the first kernel that differs is set_sides. "
              "Do the ghost columns on each side come from the neighbour on that side, in every "
              "stage?"
            : "Look at which fields Solver passes to the kernels, and at how it copies the state.",
        right.empty() ? "" : " These are right by themselves: " + right);
  }

  project::Domain domain_;
  Interval columns_;
  std::vector<double> start_;
  std::vector<double> after_one_step_;
  std::vector<double> state_;
  double mass_ = 0;
};

void check_project_views(Dice& dice) {
  const ProjectRun run(dice, Communicator(MPI_COMM_SELF), false);
  run.require_right_answers(dice, "total_mass is wrong");
  run.require_views();
}

void check_project_kernels(Dice& dice) {
  const ProjectRun run(dice, Communicator(MPI_COMM_SELF), true);
  run.require_kernels();
  run.require_right_answers(dice, "total_mass is wrong");
}

void check_project_mpi(Dice& dice) {
  const ProjectRun run(dice, Communicator(MPI_COMM_WORLD), false);
  run.require_right_answers(dice,
                            "total_mass is wrong. It is the sum over all ranks, on every rank");
  run.require_kernels();
}

const bool has_project = add_check(14, check_project_views) &&
                         add_check(15, check_project_kernels) && add_check(16, check_project_mpi);

}  // namespace squall::lesson
