#include <squaresum/sums.hpp>

#include <squaresum/kernels/atomic.hpp>
#include <squaresum/kernels/reference.hpp>
#include <squaresum/kernels/team.hpp>
#include <squaresum/kernels/tuned.hpp>
#include <squaresum/variants.hpp>

#include <squall/math/random.hpp>

namespace squall::squaresum {

/// A variant's two collective sums.
struct Kernels {
  Wide (*indices)(const DefaultExec&, const IndexSquares&, const Communicator&);
  double (*values)(const DefaultExec&, const ValueSquares&, const Communicator&);
};

namespace {

double over_ranks(double sum, const Communicator& comm) { return comm.sum(sum); }
Wide over_ranks(Wide sum, const Communicator& comm) { return comm.all_reduce(sum); }
double over_ranks(const ReproducibleSum& sum, const Communicator& comm) {
  return comm.all_reduce(sum).value();
}

template <class Local, class Squares>
typename Squares::Sum global_sum(const DefaultExec& exec, const Squares& squares,
                                 const Communicator& comm) {
  return over_ranks(Local::sum(exec, squares), comm);
}

/// `Local::sum(exec, squares)` sums one rank's terms.
template <class Local>
constexpr Kernels kernels_of{global_sum<Local, IndexSquares>, global_sum<Local, ValueSquares>};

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

const std::vector<Variant>& variants() {
  static const std::vector<Variant> table{
      {"reference", "a plain Kokkos reduction with a functor", false, kernels_of<ReferenceSum>},
      {"atomic", "one atomic addition for each term", false, kernels_of<AtomicSum>},
      {"team", "teams reduce tiles, and a second kernel reduces the tiles", false,
       kernels_of<TeamSum>},
      {"tuned", "within 1 ulp, with the same bits on any split and backend", true,
       kernels_of<TunedSum>}};
  return table;
}

__uint128_t sum_indices(const std::string& kernels, Interval own, const Communicator& comm,
                        const ExecInstance& instance) {
  require(own.end() <= Index{1} << 40, "indices must be below 2^40");
  const Wide sum = find_variant(kernels).kernels.indices(instance.as<DefaultExec>(), {own}, comm);
  return __uint128_t{sum.high} << 64 | sum.low;
}

struct Values::Storage {
  Array<double*> values;
};

Values::Values(Interval own, bool wide, std::uint64_t seed)
    : storage_(new Storage{Array<double*>(uninitialized("squall::squaresum::values"), own.size)}) {
  parallel_for("squall::squaresum::generate", own.size,
               Generate{storage_->values, own.first, wide, seed});
  DefaultExec().fence("squall::squaresum::generate");  // Any instance may read them next.
}

Values::Values(const std::vector<double>& values)
    : storage_(new Storage{to_device("squall::squaresum::values", values)}) {}

Values::~Values() = default;

double Values::sum(const std::string& kernels, const Communicator& comm,
                   const ExecInstance& instance) const {
  return find_variant(kernels).kernels.values(instance.as<DefaultExec>(), {storage_->values}, comm);
}

std::vector<double> Values::copy(Interval part) const {
  return to_vector(storage_->values.subset_slowest_dimension(part.first, part.end() - 1));
}

}  // namespace squall::squaresum
