#include <squall/comm/halo.hpp>

#include <squall/comm/detail/channel.hpp>
#include <squall/runtime/detail/side_stream.hpp>
#include <squall/timer/device_timer.hpp>

namespace squall {
namespace {

detail::HaloSide in_bytes(std::span<char> device, std::vector<HaloMessage> messages,
                          int value_bytes) {
  for (auto& [rank, tag, part] : messages) {
    part = {part.first * value_bytes, part.size * value_bytes};
    require(part.first >= 0 && part.end() <= std::ssize(device), "the halo message of rank ", rank,
            " lies outside its buffer");
  }
  return {device, std::move(messages)};
}

/// On a GPU with events it counts only the time for which the device has nothing to do.
template <class Wait> void as_halo_wait(const DefaultExec& exec, const Wait& wait) {
  constexpr std::string_view label = "halo wait";
  if constexpr (detail::has_events) {
    const DeviceTimer timer(label, exec);
    wait();
  } else {
    const ScopedTimer timer(label, Fence::no);
    wait();
  }
}

}  // namespace

HaloExchange::HaloExchange(Communicator comm, HaloPath path, int value_bytes, const Side& outgoing,
                           const Side& incoming)
    : comm_(std::move(comm)), incoming_bytes_(incoming.device.size()) {
  const detail::HaloSide out = in_bytes(outgoing.device, outgoing.messages, value_bytes);
  const detail::HaloSide in = in_bytes(incoming.device, incoming.messages, value_bytes);
  if (out.messages.empty() && in.messages.empty()) return;
  // A network moves about this much in the time that is lost by cutting a large stencil in two.
  constexpr std::size_t least_to_overlap = 1 << 22;
  is_worth_overlap_ = path != HaloPath::nccl || in.device.size() >= least_to_overlap;
  const auto make = path == HaloPath::nccl     ? detail::nccl_channel
                    : path == HaloPath::staged ? detail::staged_channel
                                               : detail::direct_channel;
  channel_ = make(comm_, out, in);
}

std::vector<HaloMessage> HaloExchange::both_sides(const AxisSplit& axis, std::size_t half,
                                                  int tag_before, int tag_after) {
  const auto size = static_cast<Index>(half);
  std::vector<HaloMessage> messages;
  if (axis.has_rank_before()) messages.push_back({axis.before, tag_before, {0, size}});
  if (axis.has_rank_after()) messages.push_back({axis.after, tag_after, {size, size}});
  return messages;
}

void HaloExchange::move_incoming(std::span<char> device) {
  require(device.size() == incoming_bytes_, "a halo's incoming buffer cannot change its size");
  if (channel_) channel_->move_incoming(device);
}

void HaloExchange::start(const DefaultExec& exec) {
  ++comm_.duplicate().exchanges_started;
  if (channel_) channel_->start(exec, /*is_at_once=*/false);
}

void HaloExchange::finish(const DefaultExec& exec) {
  if (channel_) as_halo_wait(exec, [&] { channel_->finish(exec); });
}

const DefaultExec* HaloExchange::fork(const DefaultExec& exec) {
  return channel_ ? channel_->fork(exec) : nullptr;
}

void HaloExchange::run_on_side(const DefaultExec& side) {
  ++comm_.duplicate().exchanges_started;
  channel_->start(side, /*is_at_once=*/true);
  channel_->finish(side);
}

void HaloExchange::join(const DefaultExec& exec) {
  as_halo_wait(exec, [&] { channel_->join(exec); });
}

void HaloExchange::run(const DefaultExec& exec) {
  ++comm_.duplicate().exchanges_started;
  if (!channel_) return;
  as_halo_wait(exec, [&] {
    channel_->start(exec, /*is_at_once=*/true);
    channel_->finish(exec);
  });
}

}  // namespace squall
