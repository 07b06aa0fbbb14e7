#include <suite/problems/storms.hpp>

namespace squall::suite {
namespace {

constexpr std::array<std::uint64_t, 3> digests{0x25dcf83f975fa5be, 0xe8f5d8dc1a429cf1,
                                               0x9918c98b941d6b84};

/// This rank's columns that have none of a kind of water.
double columns_without(storm::Quantity water, const storm::Solver& solver) {
  std::vector<double> most;
  for (std::int64_t k = 0; k < solver.problem().nz; ++k) {
    const std::vector<double> layer = solver.layers(water, {k, 1});
    most.resize(layer.size());
    for (std::size_t n = 0; n < layer.size(); ++n) most[n] = std::max(most[n], layer[n]);
  }
  constexpr double trace = 1e-6;
  return static_cast<double>(std::ranges::count_if(most, [](double q) { return q < trace; }));
}

class Storm : public Task {
public:
  explicit Storm(const Plan& plan) : plan_(plan), storms_(plan) {}

  std::string description() const override {
    const storm::Problem& p = storms_.tile();
    return text(Storms::steps, " steps of ", p.nx, " x ", p.ny, " x ", p.nz, " cells");
  }
  void prepare() override { storms_.begin(); }
  void run() override { storms_.run(); }
  std::uint64_t take_digest() override {
    const storm::Problem& p = storms_.tile();
    return digest_of_copies(storms_.solver().grid(), storms_.solver().state(), {p.nz, p.ny, p.nx});
  }

  std::vector<Check> verify() override {
    const double dry = columns_without(storm::Quantity::qc, storms_.solver()) +
                       columns_without(storm::Quantity::qr, storms_.solver());
    return {check_copies(take_digest(), digests[plan_.size], plan_),
            Check::at_most("water", plan_.comm.sum(dry), 0, "so many columns lack cloud or rain")};
  }

  Work work() const override {
    const storm::Problem& p = storms_.solver().problem();
    const double cell_steps = Storms::steps * p.cell_count();
    const double bytes =
        storm::find_variant("tuned").bytes_a_cell_step(p, /*is_moist=*/true, storm::Frame::ground);
    return {cell_steps, 0, bytes * cell_steps, {{Access::copying, storms_.solver().bytes()}}};
  }

private:
  Plan plan_;
  Storms storms_;
};

}  // namespace

Problem storm_problem() {
  return {"storm", "cell_steps", [](const Plan& plan) { return std::make_unique<Storm>(plan); }};
}

}  // namespace squall::suite
