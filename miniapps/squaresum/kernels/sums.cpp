#include <squaresum/sums.hpp>

#include <squaresum/kernels/terms.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/random.hpp>
#include <squall/math/reproducible_sum.hpp>

namespace squall::squaresum {
namespace {

/// reference: Kokkos gives each thread a partial sum of its own, and adds those up at the end.
template <class Squares> struct AddSquare {
  Squares square;
  KOKKOS_FUNCTION void operator()(Index n, typename Squares::Sum& partial) const {
    partial += square(n);
  }
};

/// atomic: correct, but every thread queues for one address.
template <class Squares> struct AddSquareAtomically {
  Squares square;
  Array<typename Squares::Sum*> sum;
  KOKKOS_FUNCTION void operator()(Index n) const { Squares::add_atomically(sum(0), square(n)); }
};

/// team: the two levels that a plain reduction hides.
template <class Squares> struct AddTile {
  using Sum = typename Squares::Sum;
  Squares square;
  Index count;
  Index tile;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team,
                                  Sum& partial) const {
    const Index first = team.league_rank() * tile;
    Sum sum{};
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, first, Kokkos::min(first + tile, count)),
                            AddSquare<Squares>{square}, sum);
    if (team.team_rank() == 0) partial += sum;
  }
};

template <class Squares>
auto plain_sum(const std::string& kernels, const Squares& squares, Index count) {
  typename Squares::Sum sum{};
  if (kernels == "reference") {
    Kokkos::parallel_reduce("squall::squaresum::reference",
                            Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, count),
                            AddSquare<Squares>{squares}, sum);
  } else if (kernels == "atomic") {
    const Array<typename Squares::Sum*> shared("squall::squaresum::sum", 1);
    parallel_for("squall::squaresum::atomic", count, AddSquareAtomically<Squares>{squares, shared});
    sum = to_vector(shared)[0];
  } else {
    require(kernels == "team", "there are no kernels called \"", kernels, "\"");
    const Index tile = std::max<Index>(8192, count >> 20);
    const Kokkos::TeamPolicy<> league(static_cast<int>((count + tile - 1) / tile),
                                      ExecTraits<>::team_size(1));
    Kokkos::parallel_reduce("squall::squaresum::team", league,
                            AddTile<Squares>{squares, count, tile}, sum);
  }
  return sum;
}

/// tuned, for indices: i is split into 20-bit halves, whose three products are summed in plain
/// 64-bit integers. That needs no carries, so it vectorises. They are put together once a run.
struct AddIndexRun {
  static constexpr int run = 4096;
  Interval own;

  KOKKOS_FUNCTION void operator()(Index item, Wide& partial) const {
    const auto first = static_cast<std::uint64_t>(own.first + item * run);
    const auto count = static_cast<std::uint64_t>(Kokkos::min(Index{run}, own.size - item * run));
    std::uint64_t lows = 0;
    std::uint64_t mixed = 0;
    std::uint64_t highs = 0;
    for (std::uint64_t i = first; i < first + count; ++i) {
      const std::uint64_t low = i & 0xfffff;
      const std::uint64_t high = i >> 20 & 0xfffff;
      lows += low * low;
      mixed += low * high;
      highs += high * high;
    }
    partial += {lows, 0};
    partial += {mixed << 21, mixed >> 43};
    partial += {highs << 40, highs >> 24};
  }
};

struct Generate {
  Array<double*> values;
  Index first;
  bool wide;
  std::uint64_t seed;

  KOKKOS_FUNCTION void operator()(Index n) const {
    Random random(seed, static_cast<std::uint64_t>(first + n));
    const double unit = random.gen_uniform(-1.0, 1.0);
    values(n) =
        wide ? unit * portable::power_of_two(static_cast<int>(random.gen() % 601) - 300) : unit;
  }
};

}  // namespace

__uint128_t sum_indices(const std::string& kernels, Interval own, const Communicator& comm) {
  require(own.end() <= Index{1} << 40, "indices must be below 2^40");
  Wide sum;
  if (kernels == "tuned") {
    parallel_reduce("squall::squaresum::tuned",
                    (own.size + AddIndexRun::run - 1) / AddIndexRun::run, AddIndexRun{own}, sum);
  } else {
    sum = plain_sum(kernels, IndexSquares{own.first}, own.size);
  }
  sum = comm.combine(sum);
  return __uint128_t{sum.high} << 64 | sum.low;
}

struct Values::Storage {
  Array<double*> values;
};

Values::Values(Interval own, bool wide, std::uint64_t seed)
    : storage_(new Storage{Array<double*>(uninitialized("squall::squaresum::values"), own.size)}) {
  parallel_for("squall::squaresum::generate", own.size,
               Generate{storage_->values, own.first, wide, seed});
}

Values::Values(const std::vector<double>& values)
    : storage_(new Storage{to_device("squall::squaresum::values", values)}) {}

Values::~Values() = default;

double Values::sum(const std::string& kernels, const Communicator& comm) const {
  const Array<const double*> values = storage_->values;
  if (kernels == "tuned") return comm.combine(sum_of_squares(values)).value();
  return comm.sum(plain_sum(kernels, ValueSquares{values}, static_cast<Index>(values.size())));
}

std::vector<double> Values::copy(Interval part) const {
  return to_vector(storage_->values.subset_slowest_dimension(part.first, part.end() - 1));
}

}  // namespace squall::squaresum
