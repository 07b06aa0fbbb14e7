#include "heat.hpp"

#include <squall/app/probe/memory.hpp>
#include <squall/app/report/output.hpp>
#include <squall/array/transfer.hpp>
#include <squall/comm/halo.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>

#include <cmath>
#include <numbers>

namespace heat {

using namespace squall;

struct Rod {
  Array<double*> u, next;
  Array<double*> outgoing{"heat::outgoing", 2};  // this rank's first and last cell
  Array<double*> incoming{"heat::incoming", 2};  // its neighbours'; zero at an end of the rod
};

void update(const DefaultExec& exec, const Rod& rod, Index first, Index last) {
  const auto size = static_cast<Index>(rod.u.size());
  parallel_for(
      exec, "heat::update", Bounds<1>({first, last}), KOKKOS_LAMBDA(Index i) {
        const double left = i > 0 ? rod.u(i - 1) : rod.incoming(0);
        const double right = i < size - 1 ? rod.u(i + 1) : rod.incoming(1);
        rod.next(i) = (left + 2 * rod.u(i) + right) / 4;
      });
}

void send_ends(const DefaultExec& exec, const Rod& rod, HaloExchange& halo) {
  parallel_for(
      exec, "heat::pack", 2,
      KOKKOS_LAMBDA(int side) { rod.outgoing(side) = rod.u(side * (rod.u.size() - 1)); });
  halo.start(exec);
}

void step_in_order(const DefaultExec& exec, const Rod& rod, HaloExchange& halo) {
  send_ends(exec, rod, halo);
  halo.finish(exec);
  update(exec, rod, 0, Index(rod.u.size()) - 1);
}

void step_overlapped(const DefaultExec& exec, const Rod& rod, HaloExchange& halo) {
  const Index last = Index(rod.u.size()) - 1;
  send_ends(exec, rod, halo);
  update(exec, rod, 1, last - 1);
  halo.finish(exec);
  update(exec, rod, 0, 0);
  update(exec, rod, last, last);
}

struct Variant {
  const char* name;
  const char* summary;
  void (*step)(const DefaultExec&, const Rod&, HaloExchange&);
};

constexpr std::array<Variant, 2> variants{
    {{"reference", "waits for the halo first", step_in_order},
     {"tuned", "works while the halo travels", step_overlapped}}};

std::vector<KernelVariant> list_variants() { return describe_variants(variants); }

Result run(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  const AxisSplit axis = decompose({{config.n, Boundary::closed, 1}}, comm.size(), comm.rank())[0];
  const Interval own = axis.own;
  const auto cells = static_cast<double>(config.n);
  const auto steps = static_cast<double>(config.steps);
  const double own_bytes = 16 * static_cast<double>(own.size);
  require_memory(comm, text("a rod of ", config.n, " cells"), own_bytes, own_bytes);

  const double angle = std::numbers::pi / (cells + 1);
  std::vector<double> start(own.size);
  for (Index i = 0; i < own.size; ++i)
    start[i] = std::sin(angle * static_cast<double>(own.first + i + 1));
  Rod rod{to_device("heat::u", start), Array<double*>("heat::next", own.size)};
  HaloExchange halo(comm, config.halo_path, axis, /*tag=*/0, rod.outgoing, rod.incoming);

  const Variant& variant = find_entry(variants, config.kernels, "kernel variant");
  context.console.line(text(config.steps, " steps with the ", variant.name, " kernels"));
  const double seconds = comm.max(timed("steps", [&] {
    for (Index step = 0; step < config.steps; ++step) {
      variant.step(DefaultExec(), rod, halo);
      std::swap(rod.u, rod.next);
    }
  }));

  const std::vector<double> u = to_vector(rod.u);
  const double shrinkage = std::pow(std::cos(angle / 2), 2 * config.steps);
  double squared_error = 0;
  std::uint64_t digest = 0;
  for (Index i = 0; i < own.size; ++i) {
    squared_error += std::pow(u[i] - shrinkage * start[i], 2);
    digest += digest_term(own.first + i, u[i]);
  }

  Result result;
  result.problem = {{"n", config.n}, {"steps", config.steps}, {"kernels", config.kernels}};
  result.metrics = {{"seconds", seconds}, {"bytes_per_second", 16 * cells * steps / seconds}};
  result.checks = {
      Check::at_most("rms_error", std::sqrt(comm.sum(squared_error) / cells), 1e-15 * steps)};
  result.digest = comm.sum(digest);
  result.working_bytes = own_bytes;
  if (!config.output.empty()) {
    write_netcdf(comm, config.output, [&](NetcdfFile& file) {
      file.add_dimension("x", config.n);
      file.add_variable<double>("u", {"x"});
      file.write("u", {{own.first}, {own.size}}, u.data());
    });
  }
  return result;
}

}  // namespace heat
