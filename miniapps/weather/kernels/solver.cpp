#include <weather/solver.hpp>

#include <weather/background.hpp>
#include <weather/kernels/initial_state.hpp>
#include <weather/kernels/pass.hpp>

#include <squall/app/machine.hpp>
#include <squall/array/transfer.hpp>
#include <squall/math/digest.hpp>
#include <squall/math/reproducible_sum.hpp>

namespace squall::weather {

/// A block as the diagnostics see it: in double precision, beside its background.
struct Survey {
  AnyField state;
  Domain<double> domain;
  int i0;
  int k0;

  KOKKOS_FUNCTION const Level<double>& level(int k) const { return domain.level(k0 + k); }
  KOKKOS_FUNCTION double density(int i, int k) const { return state.get(rho, i, k) + level(k).rho; }

  KOKKOS_FUNCTION double value(int v, Form form, int i, int k) const {
    if (form == Form::conserved) return state.get(v, i, k);
    const Cell<double> cell = primitive(state.load(i, k), level(k));
    return v == rho     ? cell[rho]
           : v == rho_u ? cell[rho_u]
           : v == rho_w ? cell[rho_w]
                        : cell[rho_theta];
  }

  /// Internal energy, plus the given shares of rho (u^2 + w^2) and of the potential energy.
  KOKKOS_FUNCTION double energy(double motion, double potential, int i, int k) const {
    const Cell<double> q = state.load(i, k);
    const double pressure = level(k).scaled_pressure / face_scale *
                            (1 + PortablePressure{}(q[rho_theta] / level(k).rho_theta));
    return pressure * (cv / rd) +
           motion * (q[rho_u] * q[rho_u] + q[rho_w] * q[rho_w]) / density(i, k) +
           potential * density(i, k) * gravity * (k0 + k + 0.5) * domain.dz;
  }
};

struct Solver::Parts {
  Setup setup;
  double working_bytes;
  DomainTables<double> tables;
  std::unique_ptr<Stepper> stepper;

  Survey survey() const {
    return {stepper->state(), tables.domain(), static_cast<int>(setup.block.x.own.first),
            static_cast<int>(setup.block.z.own.first)};
  }
  Bounds<2> cells() const { return Bounds<2>(setup.block.z.own.size, setup.block.x.own.size); }
};

Solver::Solver(const Problem& problem, const std::string& kernels, const Communicator& comm,
               HaloPath path) {
  const Setup setup{problem,
                    decompose(problem.nx, problem.nz, comm.size(), comm.rank(), sweep_reach), comm,
                    path};
  const auto make = kernels == "reference" ? make_reference
                    : kernels == "staged"  ? make_staged
                                           : make_tuned;
  require(make != make_tuned || kernels == "tuned", "there are no kernels called \"", kernels,
          "\"");

  const auto nx = static_cast<double>(setup.block.x.own.size);
  const auto nz = static_cast<double>(setup.block.z.own.size);
  const double copies = make == make_reference ? 4 : make == make_staged ? 3 : 2;
  const double cell_bytes = variables * (problem.single_precision ? 4 : 8);
  const double state_bytes = copies * cell_bytes * nx * nz;
  const double halo_bytes = 4 * longest_reach * cell_bytes * (nx + nz);
  const double table_bytes = 256 * static_cast<double>(problem.nz);
  require_memory(comm, text("the grid of ", problem.nx, " x ", problem.nz, " cells"),
                 1.02 * state_bytes + halo_bytes + table_bytes, table_bytes);

  comm.together([&] {
    parts_ = std::make_unique<Parts>(
        Parts{setup, state_bytes, DomainTables<double>(problem), make(setup)});
  });
  set_initial_state();
}

Solver::~Solver() = default;

const Problem& Solver::problem() const { return parts_->setup.problem; }
const Decomposition& Solver::block() const { return parts_->setup.block; }
const Communicator& Solver::comm() const { return parts_->setup.comm; }
double Solver::working_bytes() const { return parts_->working_bytes; }

double Solver::bytes_moved() const {
  return parts_->stepper->bytes_a_cell() * static_cast<double>(problem().nx) *
         static_cast<double>(problem().nz);
}

void Solver::set_initial_state() {
  fill_initial_state(problem(), block(), parts_->stepper->state());
}

void Solver::advance(std::int64_t first, std::int64_t count, double dt) {
  parts_->stepper->advance(first, count, dt);
}

bool Solver::looks_healthy() const {
  const Survey survey = parts_->survey();
  Index broken = 0;
  parallel_reduce(
      "squall::weather::health", parts_->cells(),
      KOKKOS_LAMBDA(int k, int i, Index& count) {
        const double density = survey.density(i, k);
        count += density > 0 && density < 1e30 ? 0 : 1;
      },
      broken);
  return !comm().any(broken > 0);
}

std::int64_t Solver::broken_cells() const {
  const Survey survey = parts_->survey();
  Index broken = 0;
  parallel_reduce(
      "squall::weather::broken_cells", parts_->cells(),
      KOKKOS_LAMBDA(int k, int i, Index& count) {
        count += survey.density(i, k) > 0 && Kokkos::isfinite(survey.energy(1, 1, i, k)) ? 0 : 1;
      },
      broken);
  return comm().sum(broken);
}

Totals Solver::totals() const {
  const Survey survey = parts_->survey();
  double sums[3]{};
  for (int which = 0; which < 3; ++which) {
    ReproducibleSum sum;
    parallel_reduce(
        "squall::weather::totals", parts_->cells(),
        KOKKOS_LAMBDA(int k, int i, ReproducibleSum& partial) {
          partial.add(which == 0 ? survey.state.get(rho, i, k)
                                 : survey.energy(which == 1 ? 1 : 0.5, which == 1 ? 0 : 1, i, k));
        },
        sum);
    sums[which] = comm().combine(sum).value();
  }
  double column = 0;
  for (int k = 0; k < problem().nz; ++k)
    column += background_at(problem(), (k + 0.5) * problem().dz()).rho;
  return {sums[0], sums[0] + column * static_cast<double>(problem().nx), sums[1], sums[2]};
}

std::uint64_t Solver::digest() const {
  const Survey survey = parts_->survey();
  std::uint64_t digest = 0;
  parallel_reduce(
      "squall::weather::digest", parts_->cells(),
      KOKKOS_LAMBDA(int k, int i, std::uint64_t& sum) {
        const Index cell = Index{survey.k0 + k} * survey.domain.nx + survey.i0 + i;
        for (int v = 0; v < variables; ++v)
          sum += digest_term(cell * variables + v, survey.state.get(v, i, k));
      },
      digest);
  return comm().sum(digest);
}

Extremes Solver::extremes(Variable variable) const {
  const Survey survey = parts_->survey();
  using Both = Kokkos::MinMax<double, Kokkos::HostSpace>;
  Both::value_type found{};
  parallel_reduce(
      "squall::weather::extremes", parts_->cells(),
      KOKKOS_LAMBDA(int k, int i, Both::value_type& partial) {
        const double value = survey.value(variable, Form::primitive, i, k);
        if (value < partial.min_val) partial.min_val = value;
        if (value > partial.max_val) partial.max_val = value;
      },
      Both(found));
  return {comm().min(found.min_val), comm().max(found.max_val)};
}

std::vector<double> Solver::get_rows(Variable variable, Form form, Interval rows) const {
  const Survey survey = parts_->survey();
  const auto first = static_cast<int>(rows.first);
  const Array<double**> values(uninitialized("squall::weather::rows"), rows.size,
                               block().x.own.size);
  parallel_for(
      "squall::weather::get_rows", Bounds<2>(rows.size, block().x.own.size),
      KOKKOS_LAMBDA(int k, int i) { values(k, i) = survey.value(variable, form, i, first + k); });
  return to_vector(values);
}

void Solver::set_rows(Variable variable, Interval rows, const std::vector<double>& values) {
  const AnyField state = parts_->stepper->state();
  const auto first = static_cast<int>(rows.first);
  const auto given =
      to_device("squall::weather::rows", values).reshape(rows.size, block().x.own.size);
  parallel_for(
      "squall::weather::set_rows", Bounds<2>(rows.size, block().x.own.size),
      KOKKOS_LAMBDA(int k, int i) { state.set(variable, i, first + k, given(k, i)); });
}

}  // namespace squall::weather
