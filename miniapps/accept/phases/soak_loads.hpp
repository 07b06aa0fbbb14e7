#pragma once

#include <accept/judging/soak.hpp>
#include <accept/phases/phase.hpp>

namespace squall::accept {

/// One rank's side of a soak: the loads that it keeps set up, and their speed in every round.
class SoakLoads {
public:
  struct Prepared {
    Workload workload;
    Load load;
    std::optional<std::uint64_t> digest{};  ///< the first that the present data gave
    Series rates{};
    bool began_wrong = false;  ///< in the repeat that no round has counted yet
  };

  /// Collective.
  explicit SoakLoads(const PhaseContext& context);

  const std::vector<Prepared>& all() const { return all_; }

  /// The place of the first load that draws full power.
  std::size_t main() const;

  /// From now on the loads that can change their data use this seed.
  void set_seed(std::uint64_t seed);

  /// Collective. Repeats each load in turn, at least once, until `seconds` have passed in all.
  std::vector<Turn> run_steady(double seconds);

  /// Collective. All ranks rest, and then take up the main load at one moment, `pulses` times.
  std::vector<Turn> run_pulsed(int pulses, double seconds);

private:
  void repeat_for(Prepared& prepared, double seconds, Turn& turn) const;

  const PhaseContext& context_;
  std::vector<Prepared> all_;
  std::uint64_t seed_ = 0;
};

}  // namespace squall::accept
