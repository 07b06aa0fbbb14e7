#include <squall/sparse/formats/sliced.hpp>

namespace squall::sparse {

std::vector<int> cut_by_steps(const std::vector<Slice>& slices, int shares) {
  Index total = 0;
  for (const Slice& slice : slices) total += slice.steps + 1;
  std::vector<int> cuts{0};
  Index done = 0;
  for (int number = 0; number < std::ssize(slices); ++number) {
    done += slices[number].steps + 1;
    while (done * shares >= total * std::ssize(cuts)) cuts.push_back(number + 1);
  }
  return cuts;
}

std::unique_ptr<Format> make_sell(const RowSet& set) {
  return std::make_unique<Sliced<ExecTraits<>::is_gpu>>(
      make_slices(set.matrix, set.ghosts, set.rows, /*tuned=*/false));
}

std::unique_ptr<Format> make_tuned_slices(const RowSet& set) {
  return std::make_unique<Sliced<ExecTraits<>::is_gpu>>(
      make_slices(set.matrix, set.ghosts, set.rows, /*tuned=*/true));
}

}  // namespace squall::sparse
