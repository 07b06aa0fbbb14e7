#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <10_scratch.hpp>

namespace squall::lesson {

void check_scratch(Dice& dice) {
  const int rows = dice.between(40, 60);
  const int columns = dice.between(1000, 2000);
  const std::vector<double> before = dice.numbers(rows * columns);
  const std::vector<int> order = dice.permutation(columns);
  std::vector<double> expected(before.size());
  for (int i = 0; i < rows * columns; ++i)
    expected[i] = before[i - i % columns + order[i % columns]];

  const auto from = view_of("from", order);
  if_it_crashes("it crashed. Does the policy ask for as much scratch memory as the team takes?");
  // Only a GPU, or a CPU backend with threads, can form a team of more than one.
  const int many = ExecTraits<>::is_gpu ? 128 : std::min(4, DefaultExec().concurrency());
  for (const int team_size : {1, many}) {
    const auto values = view_of("a", before);
    const Activity activity =
        watch([&] { reorder_rows(Rows(values.data(), rows, columns), from, team_size); });
    require(activity.kernels.size() == 1 && activity.allocations == 0,
            "it needs one kernel, and no temporary but scratch memory");
    require_near(values_of(values), expected, 0,
                 team_size == 1
                     ? "a row is not reordered. Is a value overwritten before it is read?"
                     : "it is right for a team of one, but not for a larger one. Do all "
                       "threads wait until the copy is whole?");
  }
}

const bool has_scratch = add_check(10, check_scratch);

}  // namespace squall::lesson
