// Each rank holds one copy of the same periodic problem, and the copies lie side by side with halos
// between them. So the answer is known on any number of ranks.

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

class Weather : public Task {
public:
  explicit Weather(const Plan& plan)
      : tile_(tiles[plan.size]),
        problem_(weather::windy_collision(tile_.nx, tile_.nx / 2)),
        solver_(weather::side_by_side(problem_, plan.comm.size()), "tuned", plan.comm) {}

  std::string description() const override {
    return text(tile_.steps, " steps of ", problem_.nx, " x ", problem_.nz, " cells");
  }
  void prepare() override { solver_.set_block_to(problem_); }
  void run() override { solver_.advance(0, 2 * tile_.steps, problem_.dt()); }
  std::uint64_t take_digest() override { return solver_.digest(); }

  std::vector<Check> verify() override {
    const std::uint64_t own = solver_.block_digest();
    const double wrong = solver_.comm().sum(own == tile_.digest ? 0.0 : 1.0);
    return {
        Check::at_most("blocks", wrong, 0,
                       text("so many ranks lack the digest ", digest_text(tile_.digest),
                            "; that of rank 0 is ", digest_text(solver_.comm().broadcast(own))))};
  }

  Work work() const override {
    const auto cell_steps = static_cast<double>(solver_.problem().nx * problem_.nz * tile_.steps);
    return {cell_steps, problem_.flops_a_cell_step() * cell_steps, solver_.bytes_moved(),
            solver_.working_bytes()};
  }

private:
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
