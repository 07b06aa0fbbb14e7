#include <checks/trial.hpp>

// The answer must see this pack's functions.
#include <checks/four_lanes.hpp>

#include <12_simd.hpp>

#include <algorithm>
#include <array>

namespace squall::lesson {

/// The flux in every lane of Kokkos's own pack, computed in a kernel.
inline double flux_in_a_kernel(double u, double left, double right) {
  using Pack = Kokkos::Experimental::simd<double>;
  double flux = 0;
  Kokkos::parallel_reduce(
      "check::flux", 1,
      KOKKOS_LAMBDA(int, double& sum) { sum += upwind_flux(Pack(u), Pack(left), Pack(right))[0]; },
      flux);
  return flux;
}

void check_simd(Dice& dice) {
  const auto expected = [](double u, double left, double right) {
    return u * (u > 0 ? left : right);
  };
  for (int round = 0; round < 50; ++round) {
    std::array<Kokkos::Experimental::FourDoubles, 3> packs;
    for (auto& pack : packs) std::copy_n(dice.numbers(4).begin(), 4, pack.lanes);
    const auto [u, left, right] = packs;
    require(std::abs(flux_in_a_kernel(u[0], left[0], right[0]) -
                     expected(u[0], left[0], right[0])) < 1e-14,
            "the flux is u times `left` where u is positive, and u times `right` elsewhere");
    const auto flux = upwind_flux(u, left, right);
    for (int lane = 0; lane < 4; ++lane) {
      require(std::abs(flux[lane] - expected(u[lane], left[lane], right[lane])) < 1e-14,
              "it fails where the lanes' winds differ in sign. An `if` decides for all lanes at "
              "once, and `condition` for each");
    }
  }
}

const bool has_simd = add_check(12, check_simd);

}  // namespace squall::lesson
