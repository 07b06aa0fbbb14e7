#include <checks/trial.hpp>

#include <18_instances.hpp>

#include <algorithm>

namespace squall::lesson {

/// Imitates a GPU's queue, in which a kernel is pending until a fence has waited for it.
struct Queue {
  mutable std::vector<std::string> pending;
  void fence(const std::string& /*label*/ = "") const { pending.clear(); }
};

void check_instances(Dice& /*dice*/) {
  static std::array<Queue, 2> queues;
  queues = {};
  std::vector<std::string> calls;
  const auto kernel = [&](const char* name) {
    return [&calls, name](const Queue& queue) {
      calls.emplace_back(name);
      queue.pending.emplace_back(name);
    };
  };
  const auto is_pending = [](const char* name) {
    return std::ranges::count(queues[0].pending, name) +
               std::ranges::count(queues[1].pending, name) >
           0;
  };
  std::string hint;
  const auto send = [&] {
    const auto was_queued = [&](const char* name) { return std::ranges::count(calls, name) > 0; };
    if (!was_queued("edges") || is_pending("edges")) {
      hint = "the messages leave before the edges are computed. Fence the edges' instance first";
    } else if (!was_queued("interior")) {
      hint = "the interior is queued only after the messages, so the GPU idles while they leave";
    } else if (!is_pending("interior")) {
      hint =
          "the messages wait for the interior. Give it an instance of its own, and fence only "
          "the other, since Kokkos::fence waits for all";
    }
    calls.emplace_back("send");
  };
  Kokkos::Tools::Experimental::set_begin_fence_callback([](auto, auto, auto) {
    for (const Queue& queue : queues) queue.fence();
  });
  overlapped_step(queues[0], queues[1], kernel("edges"), kernel("interior"), send);
  Kokkos::Tools::Experimental::set_begin_fence_callback(nullptr);
  for (const char* name : {"edges", "interior", "send"})
    require(std::ranges::count(calls, name) == 1, name, " must be called once");
  require(hint.empty(), hint);
  require(!is_pending("interior"), "the step returns while the interior may still be running");
}

const bool has_instances = add_check(18, check_instances);

}  // namespace squall::lesson
