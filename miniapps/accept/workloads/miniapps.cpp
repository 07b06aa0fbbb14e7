// Squall's own mini-apps as workloads. A run is right if it has the known digest.

#include <accept/workloads/workload.hpp>

#include <spmv/task.hpp>
#include <squaresum/task.hpp>
#include <storm/task.hpp>
#include <weather/task.hpp>

namespace squall::accept {

std::vector<Workload> miniapp_workloads() {
  const auto weather = [](const Plan& plan, Use use, const Communicator& comm) {
    const int steps = use == Use::soak ? 8 : std::array{100, 400, 4000}[plan.size];
    return weather::make_task(std::array{512, 2048, 4096}[plan.size], steps, {comm});
  };
  const auto storm_of = [](auto* problem) {
    return [problem](const Plan& plan, Use use, const Communicator& comm) {
      const int steps = use == Use::soak ? 2 : std::array{8, 16, 64}[plan.size];
      const int side = std::array{32, 128, 512}[plan.size];
      return std::make_unique<storm::CloudburstTask>(problem(side, side, 40), steps,
                                                     TaskRanks{comm});
    };
  };
  const auto squaresum = [](const Plan& plan, Use /*use*/, const Communicator& comm) {
    return squaresum::make_task({std::array{1 << 23, 1 << 26, 1 << 28}[plan.size]}, 1, {comm});
  };
  const auto spmv = [](const Plan& plan, Use /*use*/, const Communicator& comm) {
    return spmv::make_product_task("stencil27", std::array{48, 80, 128}[plan.size], 1, {comm});
  };
  return {with_task({.name = "weather",
                     .rate_name = "weather_cell_steps_per_second",
                     .digests = {{0x4aef1a8edf5e585e, 0x6a9d34716ecd9c9c, 0x642b02e54d2a17a4}},
                     .in_report_digest = true},
                    {weather}),
          with_task({.name = "storm",
                     .rate_name = "storm_cell_steps_per_second",
                     .digests = {{0x93b8f2d76ec447b1, 0x7a8c9739d1396ba9, 0xbb9b60c8fb38691c}}},
                    {storm_of(storm::cloudburst)}),
          with_task({.name = "ice",
                     .rate_name = "ice_cell_steps_per_second",
                     .digests = {{0x9c7be4598bbd3acc, 0x626dd8156d5e04eb, 0x199ae149a7b287e3}}},
                    {storm_of(storm::icestorm)}),
          with_task({.name = "squaresum",
                     .rate_name = "squaresum_bytes_per_second",
                     .digests = {{0xcbf5c0d339b2fea4, 0x845c481944af0d3d, 0xa96384958a79adac}},
                     .in_report_digest = true},
                    {.make = squaresum, .counted = &Work::bytes, .is_short = true}),
          with_task({.name = "spmv",
                     .rate_name = "spmv_flops_per_second",
                     .digests = {{0xf500ddb163fdf68a, 0xa378141de95fdd65, 0xf20ba75fd7c201dc}},
                     .in_report_digest = true},
                    {.make = spmv, .is_short = true})};
}

}  // namespace squall::accept
