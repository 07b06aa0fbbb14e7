#pragma once

#include <squall/app/report/result.hpp>
#include <squall/comm/communicator.hpp>

namespace squall {

/// Collective. Adds to a result's metrics the two limits of the hardware: its bandwidth on a copy
/// of the run's own size, and its rate of arithmetic. It does nothing if `working_bytes` is 0, and
/// otherwise needs the metric `bytes_per_second`.
void add_hardware_limits(Result& result, const Communicator& comm);

}  // namespace squall
