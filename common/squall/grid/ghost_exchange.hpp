#pragma once

#include <squall/comm/halo.hpp>
#include <squall/grid/detail/box_copies.hpp>

#include <climits>

namespace squall {

/// Which ghosts an exchange fills.
struct GhostChoice {
  bool corners = false;  ///< also those that lie beyond a block along two or three axes
  /// The most along each axis. By default it fills all that the fields have.
  std::array<int, Grid::most_dimensions> depths{INT_MAX, INT_MAX, INT_MAX};
};

/// Fills the ghosts of several fields from their neighbours' own values, with one message for each
/// neighbouring rank. Along a periodic axis a block may be its own neighbour. Ghosts beyond the end
/// of a closed axis are left alone. An exchange allocates nothing. Several may be started and
/// finished in any order, if all ranks have made them in the same order. With NCCL, all ranks must
/// also start them in one order.
class GhostExchange {
public:
  /// The fields must outlive it. Each may be swapped with another of the same layout.
  GhostExchange(const Grid& grid, const FieldList& fields, const GhostChoice& choice = {});

  /// Collective. Sends the values that the kernels queued on `exec` leave. Until finish(), other
  /// kernels may read the fields' own values and write other fields.
  void start(const DefaultExec& exec = DefaultExec());
  /// Collective. Later kernels on `exec` see all the ghosts.
  void finish(const DefaultExec& exec = DefaultExec());

  /// Whether any ghost comes in a message. If none does, work between the halves gains nothing.
  bool has_messages() const { return messages_.has_messages(); }
  /// Whether the messages take so long that a kernel is worth cutting in two for them.
  bool is_worth_overlap() const { return messages_.is_worth_overlap(); }

  /// Collective. Both halves, with nothing between them.
  void run(const DefaultExec& exec = DefaultExec());

private:
  GhostExchange(const Communicator& comm, const FieldList& fields,
                const detail::ExchangePlan& plan);
  void pack(const DefaultExec& exec);
  void wrap(const DefaultExec& exec);
  void unpack(const DefaultExec& exec);
  detail::ExchangeArrays arrays_with(const Array<std::uint64_t*>& buffer) const;

  FieldList fields_;
  std::vector<FieldView> layouts_;
  detail::BoxCopies packs_;
  detail::BoxCopies wraps_;
  detail::BoxCopies unpacks_;
  Array<std::uint64_t*> outgoing_;
  Array<std::uint64_t*> incoming_;
  HaloExchange messages_;
  bool is_started_ = false;
};

}  // namespace squall
