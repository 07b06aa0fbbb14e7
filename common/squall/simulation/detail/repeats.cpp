#include <squall/simulation/detail/repeats.hpp>

#include <squall/app/report/spread.hpp>
#include <squall/math/median.hpp>

namespace squall::detail {

void repeat(const Job& again, std::int64_t count, const Context& context, Result& result) {
  Context silent = context;
  silent.console = Console(context.comm, /*quiet=*/true);
  std::vector<double> seconds{result.metric("seconds")};
  double differing = 0;
  while (std::ssize(seconds) < count && !context.should_stop()) {
    const Result other = again(silent);
    if (other.metric("finished") == 0 && other.verdict() == Verdict::pass) break;  // on request
    differing += other.digest != result.digest ? 1 : 0;
    seconds.push_back(other.metric("seconds"));
  }
  result.checks.push_back(
      Check::at_most("repeats", differing, 0, "some runs have ended with another digest"));
  const double typical = median(seconds);
  for (auto& [name, value] : result.metrics) {
    if (name == "seconds") value = typical;
    if (name.ends_with("_per_second") && typical > 0)
      value = number_of(value).value_or(0) * seconds.front() / typical;
  }
  result.metrics.emplace_back("repeats", std::int64_t{std::ssize(seconds)});
  std::erase_if(result.metrics,
                [](const auto& each) { return each.first == "spread" || each.first == "samples"; });
  add_spread(result.metrics, seconds);
}

}  // namespace squall::detail
