// The grid holds copies of one periodic problem side by side, so the answer is known on any number
// of ranks. A rank's block is a slice of several copies, and so has neighbours along z too.

#include <suite/problem.hpp>

#include <weather/problem/windy_collision.hpp>
#include <weather/solver/solver.hpp>

namespace squall::suite {
namespace {

struct Tile {
  std::int64_t nx;
  std::int64_t steps;
  std::uint64_t digest;
};

constexpr std::array<Tile, 3> tiles{{{1024, 40, 0x3cea45adaa925642},
                                     {4096, 40, 0x9bee14c2fe006f79},
                                     {16384, 40, 0x3f234a57d67c4e5e}}};

/// The rows of blocks. Each block is as many copies wide, so that it has the cells of one.
int z_parts_for(int copies) {
  for (const int parts : {2, 3, 5, 7}) {
    if (copies % parts == 0) return parts;
  }
  return 1;
}

class Weather : public Task {
public:
  explicit Weather(const Plan& plan)
      : plan_(plan),
        tile_(tiles[plan.size]),
        problem_(weather::windy_collision(tile_.nx, tile_.nx / 2)),
        solver_(weather::side_by_side(problem_, plan.copies()), "tuned", plan.comm, {},
                plan.is_strong ? 0 : z_parts_for(plan.copies())) {}

  std::string description() const override {
    return text(tile_.steps, " steps of ", problem_.nx, " x ", problem_.nz, " cells");
  }
  void prepare() override {
    plan_.is_strong ? solver_.set_initial_state() : solver_.set_copies_of(problem_);
  }
  void run() override { solver_.advance(0, 2 * tile_.steps, problem_.dt()); }
  std::uint64_t take_digest() override {
    return digest_of_copies(solver_.grid(), solver_.state(), {problem_.nz, problem_.nx});
  }
  std::vector<Check> verify() override {
    return {check_copies(take_digest(), tile_.digest, plan_)};
  }

  Work work() const override {
    const auto cell_steps = static_cast<double>(solver_.problem().nx * problem_.nz * tile_.steps);
    return {cell_steps,
            problem_.flops_a_cell_step() * cell_steps,
            solver_.bytes_moved(),
            {{Access::copying, solver_.working_bytes()}}};
  }

private:
  Plan plan_;
  Tile tile_;
  weather::Problem problem_;
  weather::Solver solver_;
};

}  // namespace

Problem weather_problem() {
  return {"weather", "cell_steps",
          [](const Plan& plan) { return std::make_unique<Weather>(plan); }};
}

}  // namespace squall::suite
