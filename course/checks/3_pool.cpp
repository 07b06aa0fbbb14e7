#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <3_pool.hpp>

namespace squall::lesson {

void check_pool(Dice& dice) {
  const int count = dice.between(11, 30);
  const std::size_t before = pool_stats().live_blocks;
  std::size_t most = 0;
  int uses = 0;
  const Activity activity = watch([&] {
    with_temporaries(count, [&](const Array<double*>&) {
      most = std::max(most, pool_stats().live_blocks - before);
      ++uses;
    });
  });
  require(uses == count, "`use` was called ", uses, " times, not ", count);
  require(most <= 1, most, " temporaries were alive at once. Which copy keeps an old one alive?");
  require(most == 1 && activity.allocations == count,
          "each use should get a temporary of its own from the pool");
}

const bool has_pool = add_check(3, check_pool);

}  // namespace squall::lesson
