// The grid holds copies of one periodic problem side by side, so the answer is known on any number
// of ranks. A rank's block is a slice of several copies, and so has neighbours along z too.

#include <weather/task.hpp>

#include <weather/problem/windy_collision.hpp>
#include <weather/solver/solver.hpp>

namespace squall::weather {
namespace {

/// The rows of blocks. Each block is as many copies wide, so that it has the cells of one.
int z_parts_for(int copies) {
  for (const int parts : {2, 3, 5, 7}) {
    if (copies % parts == 0) return parts;
  }
  return 1;
}

class WeatherTask : public Task {
public:
  WeatherTask(std::int64_t nx, std::int64_t steps, const TaskRanks& ranks)
      : steps_(steps),
        is_one_copy_(ranks.copies() == 1),
        tile_(windy_collision(nx, nx / 2)),
        solver_(side_by_side(tile_, ranks.copies()), "tuned", ranks.comm, {},
                ranks.is_strong ? 0 : z_parts_for(ranks.copies())) {}

  std::string description() const override {
    return text(steps_, " steps of ", tile_.nx, " x ", tile_.nz, " cells");
  }
  void prepare() override {
    is_one_copy_ ? solver_.set_initial_state() : solver_.set_copies_of(tile_);
  }
  void run() override { solver_.advance(0, 2 * steps_, tile_.dt()); }
  std::uint64_t take_digest() override {
    return digest_of_copies(solver_.grid(), solver_.state(), {tile_.nz, tile_.nx});
  }

  Work work() const override {
    const auto cell_steps = static_cast<double>(solver_.problem().nx * tile_.nz * steps_);
    return {cell_steps,
            tile_.flops_a_cell_step() * cell_steps,
            solver_.bytes_moved(),
            {{Access::copying, solver_.working_bytes()}}};
  }

private:
  std::int64_t steps_;
  bool is_one_copy_;
  Problem tile_;
  Solver solver_;
};

}  // namespace

std::unique_ptr<Task> make_task(std::int64_t nx, std::int64_t steps, const TaskRanks& ranks) {
  return std::make_unique<WeatherTask>(nx, steps, ranks);
}

}  // namespace squall::weather
