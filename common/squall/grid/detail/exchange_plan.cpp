#include <squall/grid/detail/exchange_plan.hpp>

#include <map>
#include <optional>

namespace squall::detail {
namespace {

/// Which side of a block, along each axis: -1 for before it, 1 for after it, and 0 for neither.
using Side = std::array<int, 3>;

/// Along one axis, a run of ghosts and the sender's own values that fill them. Both are numbered
/// from the first of their block.
struct Run {
  std::int64_t from;
  std::int64_t to;
  std::int64_t count;
};

/// `size` is that of the block which sends or receives, whichever this rank is.
std::vector<Run> runs_along(std::int64_t size, int side, int depth) {
  if (side == 0) return {{0, 0, size}};
  // Only a periodic axis in one part can be thinner than its ghosts, which then go round again.
  std::vector<Run> runs;
  for (std::int64_t done = 0; done < depth; done += size) {
    const std::int64_t count = std::min(depth - done, size);
    runs.push_back(side > 0 ? Run{0, size + done, count} : Run{size - count, -done - count, count});
  }
  return runs;
}

/// The rank of the block on that side, or none if a wall is in the way.
std::optional<int> neighbour(const Grid& grid, const Side& side, int sign) {
  int rank = grid.comm().rank();
  for (int d = 0; d < grid.dimensions(); ++d) {
    if (side[d] == 0) continue;
    const int next = sign * side[d] < 0 ? grid.split(d).before : grid.split(d).after;
    if (next == AxisSplit::no_rank) return std::nullopt;
    rank += next - grid.comm().rank();
  }
  return rank;
}

/// The copies that would fill one side of a field's ghosts, if sender and receiver were one block.
std::vector<BoxCopy> copies_for(const Grid& grid, const FieldView& field, int number,
                                const Side& side, const std::array<int, 3>& depths) {
  std::vector<BoxCopy> copies{{{number, 0, {}}, {number, 0, {}}, {1, 1, 1}, field.is_single}};
  for (int d = 0; d < grid.dimensions(); ++d) {
    const int a = 3 - grid.dimensions() + d;
    const int depth = std::min(depths[d], field.ghosts[d]);
    require(grid.split(d).parts == 1 || depth <= grid.split(d).smallest_part(), "the blocks are ",
            "thinner than ", depth, " ghosts along ", grid.axis(d).name);
    std::vector<BoxCopy> longer;
    for (const Run& run : runs_along(grid.own(d, field.faces).size, side[d], depth)) {
      for (BoxCopy copy : copies) {
        copy.from.offset += run.from * field.strides[d];
        copy.to.offset += run.to * field.strides[d];
        copy.from.strides[a] = copy.to.strides[a] = field.strides[d];
        copy.counts[a] = run.count;
        longer.push_back(copy);
      }
    }
    copies = longer;
  }
  return copies;
}

/// Puts the `end` of each copy into a buffer, with one message for each rank.
std::vector<HaloMessage> lay_out(const std::map<int, std::vector<BoxCopy>>& by_rank,
                                 BoxCopy::Place BoxCopy::* end, std::vector<BoxCopy>& all) {
  std::vector<HaloMessage> messages;
  std::int64_t words = 0;
  for (const auto& [rank, copies] : by_rank) {
    const std::int64_t first = words;
    for (BoxCopy copy : copies) {
      const auto& [planes, rows, columns] = copy.counts;
      const std::int64_t each_word = copy.is_single ? 2 : 1;
      copy.*end = {ExchangePlan::buffer, words * each_word, {rows * columns, columns, 1}};
      words += (planes * rows * columns + each_word - 1) / each_word;
      all.push_back(copy);
    }
    messages.push_back({rank, 0, {first, words - first}});
  }
  return messages;
}

}  // namespace

ExchangePlan::ExchangePlan(const Grid& grid, const FieldList& fields,
                           const std::array<int, 3>& depths, bool corners) {
  require(fields.size() <= most_fields, "an exchange takes at most ", most_fields,
          " fields, and not ", fields.size());
  require(std::ranges::count(fields, on_floor, &FieldView::faces) == 0,
          "a field on the floor cannot take part in an exchange");
  std::map<int, std::vector<BoxCopy>> outgoing;
  std::map<int, std::vector<BoxCopy>> incoming;
  // Every rank takes the sides in this order, so both ends of a message agree on its layout.
  for (int code = 0; code < 27; ++code) {
    const Side side{code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1};
    const auto crossed = 3 - std::ranges::count(side, 0);
    if (crossed == 0 || (crossed > 1 && !corners) ||
        std::any_of(side.begin() + grid.dimensions(), side.end(), std::identity()))
      continue;
    const std::optional<int> sender = neighbour(grid, side, 1);
    const std::optional<int> receiver = neighbour(grid, side, -1);
    for (int f = 0; f < std::ssize(fields); ++f) {
      for (const BoxCopy& copy : copies_for(grid, *fields[f], f, side, depths)) {
        if (sender == grid.comm().rank() && !grid.comm().loops_back()) {
          wraps.push_back(copy);
          continue;
        }
        if (sender) incoming[*sender].push_back(copy);
        if (receiver) outgoing[*receiver].push_back(copy);
      }
    }
  }
  sends = lay_out(outgoing, &BoxCopy::to, packs);
  receives = lay_out(incoming, &BoxCopy::from, unpacks);
}

}  // namespace squall::detail
