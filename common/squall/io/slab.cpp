#include <squall/io/slab.hpp>

#include <algorithm>
#include <functional>
#include <numeric>

namespace squall {

std::int64_t Slab::size() const {
  return std::accumulate(count.begin(), count.end(), std::int64_t{1}, std::multiplies<>());
}

std::vector<Slab> cut_slab(const Slab& whole, Interval run, std::int64_t most) {
  std::vector<Slab> pieces;
  for (std::int64_t next = run.first; next < run.end(); next += pieces.back().size()) {
    Slab piece = whole;
    std::int64_t room = std::min(most, run.end() - next);
    std::int64_t rest = next;
    for (auto d = std::ssize(whole.count) - 1; d >= 0; --d) {
      const std::int64_t at = rest % whole.count[d];
      rest /= whole.count[d];
      piece.start[d] += at;
      piece.count[d] = std::min(room, whole.count[d] - at);
      // A box may grow in a slower dimension only if it spans this one.
      room = piece.count[d] == whole.count[d] ? room / whole.count[d] : 1;
    }
    pieces.push_back(piece);
  }
  return pieces;
}

void copy_into_place(const Slab& part, const double* from, const Slab& whole, double* to) {
  const std::int64_t row = part.count.empty() ? 1 : part.count.back();
  for (std::int64_t first = 0, size = part.size(); first < size; first += row) {
    std::int64_t place = 0;
    std::int64_t rest = first;
    std::int64_t stride = 1;
    for (auto d = std::ssize(part.count) - 1; d >= 0; --d) {
      place += (part.start[d] - whole.start[d] + rest % part.count[d]) * stride;
      rest /= part.count[d];
      stride *= whole.count[d];
    }
    std::copy_n(from + first, row, to + place);
  }
}

}  // namespace squall
