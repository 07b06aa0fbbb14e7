#include <squall/particles/particle_set.hpp>

#include <squall/comm/detail/memory.hpp>
#include <squall/math/digest.hpp>
#include <squall/particles/particles.hpp>

namespace squall {
namespace detail {

struct StayPut {
  KOKKOS_FUNCTION Position operator()(const Particles& particles, Index n) const {
    return particles.position(n);
  }
};

/// The word of a record that holds a column.
KOKKOS_INLINE_FUNCTION int word_of(int column, int dimensions) {
  return column < dimensions ? first_coordinate + column : first_attribute + column - dimensions;
}

/// Sends each value home with its id, and places it there. The set's spare records hold both.
DeviceValues sorted_by_id(ParticleSet& set, const double* values, int stride) {
  ParticleStore& store = set.store();
  const Particles particles(set);
  const Keys keys = store.router.keys(store.count);
  const Interval home = set.by_id().own(0);
  const Index total = set.total();
  const int ranks = set.grid().comm().size();
  parallel_for(
      store.exec, "squall::particles::homes", store.count, KOKKOS_LAMBDA(Index n) {
        const Index place = particles.id(n) - home.first;
        if (place >= 0 && place < home.size)
          keys.keep(n, place / (home.size / keys.own_bins + 1));
        else
          keys.send(n, static_cast<int>(Cells::part_with(particles.id(n), total, ranks)));
      });
  const Index count =
      store.router.route({store.records.data(), store.words, values, stride, 2}, 3, store.spare);
  require(count == home.size, "particles have been lost or doubled");
  const double* const pairs = store.spare.data();
  double* const placed = store.spare.data() + 2 * count;
  parallel_for(
      store.exec, "squall::particles::place", count, KOKKOS_LAMBDA(Index n) {
        placed[Kokkos::bit_cast<Index>(pairs[2 * n]) - home.first] = pairs[2 * n + 1];
      });
  return {{std::shared_ptr<void>(), placed}, count};
}

template <class Term>
std::uint64_t sum_over(const ParticleSet& set, Index count, const Term& term) {
  std::uint64_t sum = 0;
  parallel_reduce(set.store().exec, "squall::particles::digest", count, term, sum);
  return set.grid().comm().sum(sum);
}

}  // namespace detail

ParticleSet::ParticleSet(const Grid& grid, std::int64_t count, const ParticleChoice& choice,
                         const ExecInstance& on)
    : grid_(grid),
      on_(on),
      by_id_(grid.comm(), {{.cells = count,
                            .boundary = Boundary::closed,
                            .name = "trajectory",
                            .may_leave_ranks_empty = true}}),
      store_(std::make_unique<detail::ParticleStore>(grid, choice, on.as<DefaultExec>())) {
  for (int d = 0; d < grid.dimensions(); ++d) columns_.push_back(grid.axis(d).name);
  for (const std::string& name : choice.attributes) {
    require(std::ranges::count(columns_, name) == 0, "particles cannot have two columns called ",
            name);
    columns_.push_back(name);
  }
  const std::int64_t share = by_id_.own(0).size;
  const std::string what = text("a set of ", count, " particles");
  detail::require_bytes(
      grid.comm(), what,
      bytes(static_cast<double>(share), static_cast<double>(store_->cells.count()),
            static_cast<int>(choice.attributes.size())),
      0);
  grid.comm().all_succeed([&] {
    require(share <= store_->most_a_rank, what, " has more than the ", store_->most_a_rank,
            " that each rank can hold; use fewer, or more ranks");
  });
  deal_out();
}

ParticleSet::~ParticleSet() = default;

double ParticleSet::bytes(double count, double cells, int attributes) {
  const double record = 8.0 * (detail::first_attribute + attributes);
  return (2 * record + 8) * count * 33 / 32 + 8 * cells;
}

std::int64_t ParticleSet::size() const { return store_->count; }

std::vector<FieldView> ParticleSet::deal_out() {
  detail::ParticleStore& store = *store_;
  const Interval share = by_id_.own(0);
  const int words = store.words;
  if (std::ssize(store.records) < share.size * words) {
    store.records = {};
    store.records = Array<double*>(uninitialized("squall::particles::records"), share.size * words);
  }
  store.count = share.size;
  double* const records = store.records.data();
  parallel_for(
      store.exec, "squall::particles::deal_out", share.size, KOKKOS_LAMBDA(Index n) {
        records[n * words] = Kokkos::bit_cast<double>(share.first + n);
        for (int word = 1; word < words; ++word) records[n * words + word] = 0;
      });
  store.exec.fence("squall::particles::deal_out");
  std::vector<FieldView> views(columns_.size());
  for (int column = 0; column < std::ssize(views); ++column) {
    views[column].first =
        share.size > 0 ? records + detail::word_of(column, grid_.dimensions()) : nullptr;
    views[column].strides[0] = words;
  }
  return views;
}

void ParticleSet::migrate() {
  move_particles(*this, "squall::particles::find_cells", detail::StayPut());
}

DeviceValues ParticleSet::in_order_of_ids(int column) {
  require(column >= 0 && column < std::ssize(columns_), "the particles have no column ", column);
  const Index word = size() > 0 ? detail::word_of(column, grid_.dimensions()) : 0;
  return detail::sorted_by_id(*this, store_->records.data() + word, store_->words);
}

DeviceValues ParticleSet::in_order_of_ids(const DeviceValues& values) {
  require(values.count == size(), "there are ", values.count, " values for ", size(), " particles");
  return detail::sorted_by_id(*this, values.data(), 1);
}

std::uint64_t ParticleSet::digest() const {
  const Particles particles(*this);
  const double* const records = store_->records.data();
  const int words = store_->words;
  const int dimensions = grid_.dimensions();
  const auto columns = static_cast<int>(columns_.size());
  return detail::sum_over(
      *this, size(), KOKKOS_LAMBDA(Index n, std::uint64_t& sum) {
        for (int column = 0; column < columns; ++column) {
          sum += digest_term(particles.id(n) * columns + column,
                             records[n * words + detail::word_of(column, dimensions)]);
        }
      });
}

bool ParticleSet::is_whole() const {
  const Particles particles(*this);
  const Interval share = by_id_.own(0);
  const std::uint64_t found = detail::sum_over(
      *this, size(),
      KOKKOS_LAMBDA(Index n, std::uint64_t& sum) { sum += digest_bits(particles.id(n), 0); });
  const std::uint64_t expected = detail::sum_over(
      *this, share.size,
      KOKKOS_LAMBDA(Index n, std::uint64_t& sum) { sum += digest_bits(share.first + n, 0); });
  return grid_.comm().sum(size()) == total() && found == expected;
}

}  // namespace squall
