#include <squall/sparse/multigrid.hpp>

#include <squall/sparse/detail/coloured/cycle_halo.hpp>
#include <squall/sparse/detail/coloured/steps.hpp>
#include <squall/sparse/detail/each.hpp>

namespace squall::sparse {

/// A level on the device. The finest has no r and x of its own, and the coarsest nothing else.
struct Multigrid::Stage {
  std::shared_ptr<ColouredMatrix> matrix;
  Array<double*> r{};
  Array<double*> x{};
  Array<double*> kept{};
  Array<const int*> coarse_places{};  // of each place on the next level, or -1
  std::unique_ptr<coloured::CycleHalo> halo{};
};

namespace coloured {

struct Prolong {
  const int* coarse_places;
  const double* coarse_x;
  double* x;

  KOKKOS_FUNCTION void operator()(Index n) const {
    if (coarse_places[n] >= 0) x[n] = coarse_x[coarse_places[n]];
  }
};

/// Throws unless the coarse rows are so many different ones of the level's rows.
void require_coarse_rows(const Level& level, Index count) {
  const Array<const int*> rows = level.coarse_rows;
  require(std::ssize(rows) == count, "a level names ", rows.size(),
          " coarse rows, but the next has ", count);
  const Array<int*> uses("squall::sparse::uses", count > 0 ? level.matrix.own.size : 0);
  Index wrong = 0;
  Kokkos::parallel_reduce(
      "squall::sparse::check_coarse_rows", EachPolicy(0, count),
      KOKKOS_LAMBDA(Index n, Index & sum) {
        const bool is_inside = static_cast<std::size_t>(rows(n)) < uses.size();
        sum += is_inside && Kokkos::atomic_fetch_add(&uses(rows(n)), 1) == 0 ? 0 : 1;
      },
      wrong);
  require(wrong == 0, wrong, " of a level's coarse rows are repeated, or are not among its rows");
}

Array<int*> coarse_places_of(const Array<const int*>& rows, const ColouredMatrix& fine,
                             const ColouredMatrix& coarse) {
  Array<int*> places(uninitialized("squall::sparse::coarse_places"), fine.rows().size);
  places = -1;
  const int* const from = fine.places().data();
  const int* const to = coarse.places().data();
  each(
      "squall::sparse::link_levels", std::ssize(rows),
      KOKKOS_LAMBDA(Index n) { places(from[rows(n)]) = to[n]; });
  return places;
}

template <class Step>
void run_step(const DefaultExec& exec, const std::string& label, const SlicedRows& format,
              const Colour& colour, const Step& step) {
  launch(exec, label,
         SliceWork<Step>{format.view_of(format.slices.data() + colour.first_slice), nullptr,
                         static_cast<int>(colour.places.first), step},
         colour.places.size, format.mean_length() / 2);
}

}  // namespace coloured

Multigrid::Multigrid(std::vector<Level> levels, const Communicator& comm, HaloPath path,
                     const DefaultExec& exec)
    : exec_(exec) {
  const std::size_t depths = levels.size();
  require(comm.min(depths) == comm.max(depths) && depths > 0,
          "every rank must give a V-cycle the same number of levels, and at least one");
  comm.all_succeed([&] {
    for (std::size_t depth = 0; depth < depths; ++depth)
      coloured::require_coarse_rows(levels[depth],
                                    depth + 1 < depths ? levels[depth + 1].matrix.own.size : 0);
  });
  for (Level& level : levels) {
    stages_.push_back(
        {std::make_shared<ColouredMatrix>(level.matrix, level.coarse_rows, comm, path, exec)});
    level.matrix = {};
  }
  for (std::size_t depth = 0; depth + 1 < depths; ++depth) {
    Stage& fine = stages_[depth];
    Stage& coarse = stages_[depth + 1];
    comm.all_succeed([&] {
      fine.kept = Array<double*>("squall::sparse::kept", fine.matrix->x_size());
      fine.coarse_places =
          coloured::coarse_places_of(levels[depth].coarse_rows, *fine.matrix, *coarse.matrix);
      coarse.r = Array<double*>("squall::sparse::coarse_r", coarse.matrix->x_size());
      coarse.x = Array<double*>("squall::sparse::coarse_x", coarse.matrix->x_size());
    });
    fine.halo = std::make_unique<coloured::CycleHalo>(*fine.matrix, fine.coarse_places, comm, path);
  }
  Kokkos::fence("squall::sparse::multigrid");
}

Multigrid::~Multigrid() = default;

std::shared_ptr<ColouredMatrix> Multigrid::matrix() const { return stages_.front().matrix; }

void Multigrid::apply(const Array<const double*>& r, const Array<double*>& z) {
  const Index size = stages_.front().matrix->x_size();
  require(std::ssize(r) == size && std::ssize(z) == size, "this rank's r and z must have ", size,
          " entries, not ", r.size(), " and ", z.size());
  require(size == 0 || r.data() != z.data(), "r and z must be different arrays");
  cycle(0, r.data(), z.data());
}

void Multigrid::cycle(std::size_t depth, const double* r, double* x) {
  using namespace coloured;
  static const struct {
    std::string forward_from_zero = "squall::sparse::coloured::forward_from_zero";
    std::string backward_from_zero = "squall::sparse::coloured::backward_from_zero";
    std::string restriction = "squall::sparse::coloured::restrict";
    std::string prolongation = "squall::sparse::coloured::prolong";
    std::string forward = "squall::sparse::coloured::forward";
    std::string backward = "squall::sparse::coloured::backward";
  } labels;
  const Stage& stage = stages_[depth];
  const SlicedRows& a = stage.matrix->format();
  const Fault fault = depth == 0 ? fault_ : Fault::none;
  const Index first = fault == Fault::skipped_colour ? 1 : 0;
  const Index last = std::ssize(a.colours) - 1;
  const Vectors v{r, a.diagonal.data(), x, stage.kept.data()};

  for (Index c = first; c <= last; ++c)
    run_step(exec_, labels.forward_from_zero, a, a.colours[c],
             ForwardFromZero{{v.r, v.diagonal, v.x, c == last ? v.kept : nullptr}});
  for (Index c = last - 1; c >= first; --c)
    run_step(exec_, labels.backward_from_zero, a, a.colours[c], BackwardFromZero{v});
  if (depth + 1 == stages_.size()) return;

  const Stage& next = stages_[depth + 1];
  const int* const coarse_places = stage.coarse_places.data();
  stage.halo->in_residual(exec_, x, next.r.data(), [&](const DefaultExec& on) {
    for (const Colour& colour : a.colours) {
      if (colour.has_coarse_rows)
        run_step(on, labels.restriction, a, colour, Restrict{v, coarse_places, next.r.data()});
    }
  });
  stage.halo->beside(exec_, x, v.kept,
                     [&](const DefaultExec&) { cycle(depth + 1, next.r.data(), next.x.data()); });
  for (const auto& [places, first_slice, has_coarse_rows] : a.colours) {
    if (has_coarse_rows)
      each(exec_, labels.prolongation, places.size,
           Prolong{coarse_places + places.first, next.x.data(), x + places.first});
  }
  stage.halo->correct(exec_, x, v.kept);

  for (Index c = first; c <= last; ++c)
    run_step(exec_, labels.forward, a, a.colours[c], Forward{v});
  if (fault == Fault::unsymmetric) return;
  stage.halo->subtract(exec_, v.kept);
  for (Index c = last - 1; c >= first; --c)
    run_step(exec_, labels.backward, a, a.colours[c], Backward{v});
}

double Multigrid::flops() const {
  Index flops = 0;
  for (const Stage& stage : stages_)
    flops += (stage.halo ? 10 : 4) * stage.matrix->format().entries;
  return static_cast<double>(flops);
}

/// The coarse rows have about as many entries in L as the other rows have in coarse columns.
double Multigrid::bytes() const {
  Index bytes = 0;
  for (const Stage& stage : stages_) {
    const auto& [lower, coarse, upper] = stage.matrix->format().totals.bytes;
    const Index vector = 8 * stage.matrix->x_size();
    bytes +=
        stage.halo ? 2 * (lower + upper) + 4 * coarse + 15 * vector : lower + upper + 6 * vector;
  }
  return static_cast<double>(bytes);
}

}  // namespace squall::sparse
