#include <accept/workloads/windy_collision.hpp>
#include <accept/workloads/workload.hpp>

#include <weather/weather.hpp>

namespace squall::accept {
namespace {

Measurement measure_weather(const Plan& plan, std::uint64_t seed, const Context& context) {
  const std::int64_t nx = std::array{512, 2048, 4096}[plan.size];
  weather::Config config;
  config.problem = windy_collision(nx, nx / 2, seed);
  config.steps = std::array{100, 400, 4000}[plan.size];
  return measurement_of(weather::run(config, context), "cell_steps_per_second");
}

}  // namespace

Workload weather_workload() {
  return {.name = "weather",
          .rate_name = "weather_cell_steps_per_second",
          .digests = {0x4aef1a8edf5e585e, 0x6a9d34716ecd9c9c, 0x642b02e54d2a17a4},
          .measure = measure_weather};
}

}  // namespace squall::accept
