#include <weather/solver/initial_state.hpp>

#include <weather/solver/any_field.hpp>
#include <weather/solver/cell_averages.hpp>

#include <squall/launch/launch.hpp>

namespace squall::weather {

void fill_initial_state(const Setup& setup, const StateView& view) {
  const AnyField state(view);
  const CellAverages averages(setup, 0);
  parallel_for(
      setup.instance.as<DefaultExec>(), "squall::weather::initial_state",
      Bounds<2>(setup.block.z.own.size, setup.block.x.own.size), KOKKOS_LAMBDA(int k, int i) {
        const Cell<double> mean = averages(i, k);
        for (int v = 0; v < variables; ++v) state.set(v, i, k, mean[v]);
      });
}

}  // namespace squall::weather
