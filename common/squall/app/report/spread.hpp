#pragma once

#include <squall/app/report/result.hpp>

#include <vector>

namespace squall {

/// How much timings or rates scatter, as a share of their median. It is half the distance between
/// their 16th and 84th percentiles, which for normal noise is the standard deviation, but which a
/// rare interruption does not move. It is NaN for fewer than two samples.
double spread_of(std::vector<double> samples);

/// Adds the metrics `spread` and `samples`.
void add_spread(Fields& metrics, const std::vector<double>& samples);

}  // namespace squall
