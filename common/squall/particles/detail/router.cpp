#include <squall/particles/detail/router.hpp>

#include <squall/comm/detail/memory.hpp>
#include <squall/launch/launch.hpp>
#include <squall/particles/detail/post.hpp>

#include <Kokkos_Sort.hpp>

#include <numeric>
#include <optional>

namespace squall::detail {

/// A key is the number of its bin.
struct BinOfKey {
  int bins;

  KOKKOS_FUNCTION int max_bins() const { return bins; }
  template <class View> KOKKOS_FUNCTION int bin(const View& keys, int n) const { return keys(n); }
  template <class View> KOKKOS_FUNCTION bool operator()(const View& keys, int m, int n) const {
    return keys(m) < keys(n);
  }
};

/// Copies the records in the order of the sort. `Words` is 0 if their size is not known here.
template <int Words> struct GatherRecords {
  Records from;
  const int* order;
  Index staying;
  double* kept;
  double* outgoing;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const int words = Words > 0 ? Words : from.words;
    const Index source = order[n];
    double* const to = n < staying ? kept + n * words : outgoing + (n - staying) * words;
    to[0] = from.first[source * from.stride];
    for (int word = 1; word < words; ++word)
      to[word] = from.rest[source * from.rest_stride + word - 1];
  }
};

struct CopyStarts {
  const int* offsets;
  int lanes;
  int* starts;

  KOKKOS_FUNCTION void operator()(Index rank) const { starts[rank] = offsets[rank * lanes]; }
};

class Router::Sorter {
public:
  Sorter(const Grid& grid, Index own_bins, std::int64_t most_a_rank, DefaultExec exec)
      : comm_(grid.comm()),
        exec_(std::move(exec)),
        most_a_rank_(most_a_rank),
        lanes_(static_cast<int>(std::max<Index>(Keys::bins_for_ranks / comm_.size(), 1))),
        own_bins_(static_cast<int>(own_bins)),
        starts_("squall::particles::starts", comm_.size()) {
    comm_.all_succeed([&] {
      require(own_bins + Index{lanes_} * comm_.size() <= INT_MAX, "a block of ", own_bins,
              " cells is too large for particles; use more ranks");
    });
    if (comm_.size() > 1 || comm_.loops_back()) post_.emplace(grid);
  }

  Keys keys(Index count) {
    if (!sort_ || count > std::ssize(keys_)) {
      sort_.reset();
      keys_ = {};
      keys_ = Array<int*>(uninitialized("squall::particles::keys"),
                          with_slack(std::max<Index>(count, 1)));
      sort_.emplace(exec_, keys_, BinOfKey{own_bins_ + lanes_ * comm_.size()});
    }
    count_ = count;
    return {keys_.data(), count, own_bins_, lanes_};
  }

  Index route(const Records& records, int room, Array<double*>& into) {
    BinSort& sort = sorted();
    Plan plan{.staying = count_, .total = count_};
    if (post_) plan = agree_on(*post_, sort, records.words, room, into);
    grow(into, plan.total * room, "squall::particles::records");
    grow(outgoing_, (count_ - plan.staying) * records.words, "squall::particles::outgoing");
    const int* const order = sort.get_permute_vector().data();
    const auto gather = [&]<int Words>(std::integral_constant<int, Words>) {
      static const std::string label = "squall::particles::gather";
      parallel_for(
          exec_, label, count_,
          GatherRecords<Words>{records, order, plan.staying, into.data(), outgoing_.data()});
    };
    records.words == 4 ? gather(std::integral_constant<int, 4>())
                       : gather(std::integral_constant<int, 0>());
    if (post_) {
      post_->trade(exec_, records.words, outgoing_.data(), plan.leaving,
                   into.data() + plan.staying * records.words, plan.arriving);
    }
    if (outgoing_.size() > into.size() / 8 + (1 << 16)) outgoing_ = {};  // Few leave in a step.
    return plan.total;
  }

private:
  using KeyView = Array<int*>::view_type;
  using BinSort = Kokkos::BinSort<KeyView, BinOfKey, KeyView::device_type, int>;

  struct Plan {
    Index staying;
    Index total;
    Post::Counts leaving{};
    Post::Counts arriving{};
  };

  /// Only where particles can arrive does their number change.
  Index with_slack(Index size) const { return comm_.size() > 1 ? size + size / 32 : size; }

  void grow(Array<double*>& array, Index size, const char* label) const {
    if (std::ssize(array) >= size) return;
    array = {};
    array = Array<double*>(uninitialized(label), with_slack(size));
  }

  /// One BinSort serves every step, so that a step allocates nothing.
  BinSort& sorted() {
    if (!sort_) fail("particles cannot be sorted before they have keys");
    sort_->range_end = static_cast<int>(count_);
    Kokkos::deep_copy(exec_, sort_->bin_count_atomic, 0);
    sort_->create_permute_vector(exec_);
    return *sort_;
  }

  /// In a usual step this costs a message to each neighbour, and one small all-reduce.
  Plan agree_on(const Post& post, const BinSort& sort, int words, int room,
                const Array<double*>& into) const {
    static const std::string label = "squall::particles::starts";
    parallel_for(exec_, label, comm_.size(),
                 CopyStarts{sort.get_bin_offsets().data() + own_bins_, lanes_, starts_.data()});
    exec_.fence(label);
    Plan plan{.staying = starts_(0), .total = 0};
    for (int rank = 0; rank < comm_.size(); ++rank)
      plan.leaving.push_back((rank + 1 < comm_.size() ? starts_(rank + 1) : count_) -
                             starts_(rank));
    const auto more_bytes = [&](Post::Counts arriving) {
      plan.total = std::accumulate(arriving.begin(), arriving.end(), plan.staying);
      plan.arriving = std::move(arriving);
      // The array that they come from, and the keys, will have to follow.
      const Index kept = std::max<Index>(plan.total * room - std::ssize(into), 0);
      const Index sent =
          std::max<Index>((count_ - plan.staying) * words - std::ssize(outgoing_), 0);
      return 8 * static_cast<double>(with_slack((into.size() > 0 ? 9 * kept / 4 : kept) + sent));
    };
    double bytes = more_bytes(post.from_neighbours(plan.leaving));
    enum Need : std::uint8_t { nothing, memory, all_ranks };
    const bool grows = bytes > 0 || plan.total > most_a_rank_;
    const int need = comm_.max<int>(post.goes_far(plan.leaving) ? all_ranks
                                    : grows                     ? memory
                                                                : nothing);
    if (need == all_ranks) bytes = more_bytes(post.from_all(plan.leaving));
    if (need == nothing) return plan;
    const std::string what = text("rank ", comm_.rank(), "'s share of ", plan.total, " particles");
    comm_.all_succeed([&] {
      require(plan.total <= most_a_rank_, what, " is more than the ", most_a_rank_,
              " that a rank can hold; use fewer, or more ranks");
    });
    require_bytes(comm_, what, bytes, 0);
    return plan;
  }

  Communicator comm_;
  DefaultExec exec_;
  std::int64_t most_a_rank_;
  int lanes_;
  int own_bins_;
  Kokkos::View<int*, Kokkos::SharedHostPinnedSpace> starts_;  // of each rank's group
  Index count_ = 0;
  Array<int*> keys_;
  std::optional<BinSort> sort_;
  Array<double*> outgoing_;
  std::optional<Post> post_;  // unless there is nobody to send to
};

Router::Router(const Grid& grid, Index own_bins, std::int64_t most_a_rank, const DefaultExec& exec)
    : sorter_(std::make_unique<Sorter>(grid, own_bins, most_a_rank, exec)) {}

Router::~Router() = default;

Keys Router::keys(Index count) { return sorter_->keys(count); }

Index Router::route(const Records& records, int room, Array<double*>& into) {
  return sorter_->route(records, room, into);
}

}  // namespace squall::detail
