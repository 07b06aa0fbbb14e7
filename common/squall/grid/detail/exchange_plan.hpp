#pragma once

// Which values an exchange of ghosts copies, and which messages carry them.

#include <squall/comm/halo_message.hpp>
#include <squall/grid/field_view.hpp>

#include <array>

namespace squall::detail {

/// A box of values that is copied from one place to another. A grid of fewer than three dimensions
/// has leading axes of one cell.
struct BoxCopy {
  struct Place {
    int array;  ///< the number of a field, or ExchangePlan::buffer
    std::int64_t offset;
    std::int64_t strides[3];
  };

  Place from;
  Place to;
  std::int64_t counts[3];
  bool is_single;
};

struct ExchangePlan {
  static constexpr int most_fields = 31;
  static constexpr int buffer = most_fields;

  /// `depths` are the ghosts to fill along each axis, as far as a field has them.
  ExchangePlan(const Grid& grid, const FieldList& fields, const std::array<int, 3>& depths,
               bool corners);

  std::vector<BoxCopy> packs;    ///< into the outgoing buffer
  std::vector<BoxCopy> wraps;    ///< within this rank, along periodic axes that it spans
  std::vector<BoxCopy> unpacks;  ///< from the incoming buffer
  // There is one message for each other rank that is a neighbour. Its parts count 8-byte words.
  std::vector<HaloMessage> sends;
  std::vector<HaloMessage> receives;
};

}  // namespace squall::detail
