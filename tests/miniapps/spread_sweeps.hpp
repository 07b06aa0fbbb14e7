#pragma once

#include <weather/tuned/fused.hpp>

#include <miniapps/bits_of_staged.hpp>

namespace squall::test {

/// Fused sweeps whose first copy of the state has such long rows that the last ones start more than
/// 2^31 values in. `Memory(bytes).data()` holds that copy.
template <class Passes, class Memory>
class SpreadSweeps : public weather::FusedSweeps<float, Passes> {
public:
  static constexpr int nx = 45;
  static constexpr int nz = 23;
  static constexpr Index pitch = Index{1} << 25;
  static constexpr std::size_t bytes = sizeof(float) * nz * weather::variables * pitch;

  explicit SpreadSweeps(weather::Block<float>& block)
      : weather::FusedSweeps<float, Passes>(block), memory_(bytes) {
    block.cells = Array<float***>(memory_.data(), nz, weather::variables, pitch);
  }

  static void expect_right_bits() {
    expect_bits_of_staged<float, SpreadSweeps>(weather::standard_case("collision"), nx, nz,
                                               alone());
  }

private:
  Memory memory_;
};

}  // namespace squall::test
