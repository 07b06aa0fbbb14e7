#pragma once

// What the speeds of a soak's rounds show, in their order.

#include <cstdint>
#include <vector>

namespace squall::accept {

/// A rate for each steady round.
using Series = std::vector<double>;

/// Rounds in a row in which a rank was slower than it usually is.
struct Dip {
  int first;
  int count;
  double share;  ///< their mean rate, as a share of the rank's usual one
};

/// The dips that are deeper than `floor`, in order. Of many, it keeps those that lose the most.
std::vector<Dip> find_dips(const Series& own, double floor);

/// A shorter dip is reported, but may be the work of the operating system.
inline constexpr double lasting_dip_seconds = 10;
inline constexpr int lasting_dip_rounds = 3;

/// Whether a dip of so many seconds has lasted, and is deeper by `floor` than any that the median
/// rank had with it. `common` holds the median of each round.
bool is_own_lasting_dip(const Dip& dip, double seconds, const Series& common, double floor);

/// The change from the best of the first three rounds to the best of the last three, as a share.
double drift_of(const Series& own);

/// The mean rates of up to `parts` stretches of about equal length.
std::vector<double> stretches_of(const Series& own, int parts);

}  // namespace squall::accept
