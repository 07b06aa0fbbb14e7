#pragma once

#include <squall/comm/decomposition.hpp>

namespace squall {

/// One message: a part of the outgoing or the incoming buffer, and the rank at its other end.
struct HaloMessage {
  int rank;
  int tag;  ///< It pairs the two ends of a message within one exchange.
  Interval part;
};

}  // namespace squall
