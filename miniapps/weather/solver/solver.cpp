#include <weather/solver/solver.hpp>

#include <weather/problem/background.hpp>
#include <weather/solver/cell_averages.hpp>
#include <weather/solver/diagnostics.hpp>
#include <weather/solver/initial_state.hpp>
#include <weather/solver/survey.hpp>
#include <weather/solver/variants.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/reproducible_sum.hpp>

namespace squall::weather {

struct Solver::Parts {
  Setup setup;
  DefaultExec exec;
  double working_bytes;
  DomainTables<double> tables;
  std::unique_ptr<Stepper> stepper;
  Grid grid = setup.grid();
  std::array<FieldView, variables> fields = stepper->state().fields();

  Diagnostics diagnostics() const {
    return {AnyField(stepper->state()), tables.domain(), static_cast<int>(setup.block.x.own.first),
            static_cast<int>(setup.block.z.own.first), setup.problem.dz()};
  }
  Bounds<2> bounds() const { return Bounds<2>(setup.block.z.own.size, setup.block.x.own.size); }
};

Solver::Solver(const Problem& problem, const std::string& kernels, const Communicator& comm,
               const ExecInstance& instance, int z_parts) {
  const Variant& variant = find_variant(kernels);
  require(problem.reach() <= variant.reach, "the ", kernels,
          " kernels have no sixth-order faces; use --kernels staged");
  GridAxis z_axis = problem.z_axis();
  z_axis.parts = z_parts;
  problem.require_room_for_a_sweep();
  const auto splits = decompose({z_axis, problem.x_axis()}, comm.size(), comm.rank());
  Subdomain block{.x = splits[1], .z = splits[0]};
  block.x.loops_back = comm.loops_back();
  const Setup setup{problem, block, comm, instance};

  const auto nx = static_cast<double>(block.x.own.size);
  const auto nz = static_cast<double>(block.z.own.size);
  const double cell_bytes = problem.bytes_a_cell();
  const double state_bytes = variant.state_copies * cell_bytes * nx * nz;
  const double halo_bytes = 4 * longest_reach * cell_bytes * (nx + nz);
  const double table_bytes = 384 * static_cast<double>(problem.nz);
  require_memory(comm, text("the grid of ", problem.nx, " x ", problem.nz, " cells"),
                 1.02 * state_bytes + halo_bytes + table_bytes, table_bytes);

  comm.all_succeed([&] {
    parts_ = std::make_unique<Parts>(Parts{setup, instance.as<DefaultExec>(), state_bytes,
                                           DomainTables<double>(problem), variant.make(setup)});
  });
  set_initial_state();
}

Solver::~Solver() = default;

const Problem& Solver::problem() const { return parts_->setup.problem; }
const Grid& Solver::grid() const { return parts_->grid; }
const Subdomain& Solver::block() const { return parts_->setup.block; }
const Communicator& Solver::comm() const { return parts_->setup.comm; }
double Solver::working_bytes() const { return parts_->working_bytes; }

double Solver::bytes_moved() const {
  return parts_->stepper->bytes_a_cell() * static_cast<double>(problem().nx) *
         static_cast<double>(problem().nz);
}

FieldList Solver::state() const {
  FieldList list;
  for (const FieldView& field : parts_->fields) list.push_back(&field);
  return list;
}

void Solver::set_initial_state() { fill_initial_state(parts_->setup, parts_->stepper->state()); }

void Solver::set_copies_of(const Problem& tile) {
  const Interval own = block().x.own;
  require(tile.nz == problem().nz && own.first % tile.nx == 0 && own.size % tile.nx == 0,
          "copies of ", tile.nx, " x ", tile.nz, " cells do not fill this rank's block");
  Setup alone = parts_->setup;
  alone.problem = tile;
  alone.block.x.own = {0, tile.nx};
  StateView copy = parts_->stepper->state();
  for (Index done = 0; done < own.size; done += tile.nx) {
    fill_initial_state(alone, copy);
    std::visit([&](auto*& first) { first += tile.nx; }, copy.first_cell);
  }
}

void Solver::advance(std::int64_t first, std::int64_t count, double dt) {
  parts_->stepper->advance(first, count, dt);
  parts_->fields = parts_->stepper->state().fields();
}

bool Solver::looks_healthy() const {
  const Diagnostics cells = parts_->diagnostics();
  Index broken = 0;
  parallel_reduce(
      parts_->exec, "squall::weather::health", parts_->bounds(),
      KOKKOS_LAMBDA(int k, int i, Index& count) {
        const double density = cells.density(i, k);
        count += density > 0 && density < 1e30 ? 0 : 1;
      },
      broken);
  return !comm().any(broken > 0);
}

Survey Solver::survey(const Signals& stable) const {
  Survey found;
  parallel_reduce(parts_->exec, "squall::weather::survey", parts_->bounds(),
                  SurveyCell(parts_->diagnostics(), parts_->setup, stable), found);
  return comm().all_reduce(found);
}

Totals Solver::totals() const {
  const Diagnostics cells = parts_->diagnostics();
  double sums[3]{};
  for (int which = 0; which < 3; ++which) {
    ReproducibleSum sum;
    parallel_reduce(
        parts_->exec, "squall::weather::totals", parts_->bounds(),
        KOKKOS_LAMBDA(int k, int i, ReproducibleSum& partial) {
          partial.add(which == 0 ? cells.state.get(rho, i, k)
                                 : cells.energy(which == 1 ? 1 : 0.5, which == 1 ? 0 : 1, i, k));
        },
        sum);
    sums[which] = comm().all_reduce(sum).value();
  }
  double column = 0;
  for (int k = 0; k < problem().nz; ++k)
    column += background_at(problem(), (k + 0.5) * problem().dz()).rho;
  return {sums[0], sums[0] + column * static_cast<double>(problem().nx), sums[1], sums[2]};
}

std::uint64_t Solver::digest() const { return digest_of(grid(), state(), parts_->setup.instance); }

Extremes Solver::extremes(Variable variable) const {
  const Diagnostics cells = parts_->diagnostics();
  using Both = Kokkos::MinMax<double, Kokkos::HostSpace>;
  Both::value_type found{};
  parallel_reduce(
      parts_->exec, "squall::weather::extremes", parts_->bounds(),
      KOKKOS_LAMBDA(int k, int i, Both::value_type& partial) {
        const double value = cells.value(variable, Form::primitive, i, k);
        if (value < partial.min_val) partial.min_val = value;
        if (value > partial.max_val) partial.max_val = value;
      },
      Both(found));
  return {comm().min(found.min_val), comm().max(found.max_val)};
}

double Solver::wave_error(Variable variable, double time) const {
  const AnyField state(parts_->stepper->state());
  const CellAverages exact(parts_->setup, time);
  double squares[2]{};
  for (int which = 0; which < 2; ++which) {
    ReproducibleSum sum;
    parallel_reduce(
        parts_->exec, "squall::weather::wave_error", parts_->bounds(),
        KOKKOS_LAMBDA(int k, int i, ReproducibleSum& partial) {
          const double term = exact(i, k)[variable] - (which == 0 ? state.get(variable, i, k) : 0);
          partial.add(term * term);
        },
        sum);
    squares[which] = comm().all_reduce(sum).value();
  }
  return std::sqrt(squares[0] / squares[1]);
}

std::vector<double> Solver::get_rows(Variable variable, Form form, Interval rows) const {
  return to_host(rows_on_device(variable, form, rows), parts_->setup.instance);
}

DeviceValues Solver::rows_on_device(Variable variable, Form form, Interval rows) const {
  const Diagnostics cells = parts_->diagnostics();
  const auto first = static_cast<int>(rows.first);
  const Array<double**> values(uninitialized("squall::weather::rows"), rows.size,
                               block().x.own.size);
  parallel_for(
      parts_->exec, "squall::weather::get_rows", Bounds<2>(rows.size, block().x.own.size),
      KOKKOS_LAMBDA(int k, int i) { values(k, i) = cells.value(variable, form, i, first + k); });
  return DeviceValues::of(values);
}

DeviceValues Solver::pressure_rows(Interval rows) const {
  const Diagnostics cells = parts_->diagnostics();
  const auto first = static_cast<int>(rows.first);
  const Array<double**> values(uninitialized("squall::weather::rows"), rows.size,
                               block().x.own.size);
  parallel_for(
      parts_->exec, "squall::weather::get_pressure_rows", Bounds<2>(rows.size, block().x.own.size),
      KOKKOS_LAMBDA(int k, int i) { values(k, i) = cells.pressure_departure(i, first + k); });
  return DeviceValues::of(values);
}

void Solver::set_rows(Variable variable, Interval rows, const std::vector<double>& values) {
  set_layers(grid(), parts_->fields[variable], rows, values, parts_->setup.instance);
}

}  // namespace squall::weather
