#pragma once

#include <squall/launch/detail/tuner.hpp>
#include <squall/launch/launch.hpp>

#include <array>

namespace squall::detail {

/// The ways to launch on a GPU. Kokkos chooses the size of a block within the bound, and a larger
/// bound leaves each thread fewer registers.
struct GpuWays {
  static constexpr std::array<const char*, 7> names{
      "the default",       "1 point a thread",     "2 points a thread",         "4 points a thread",
      "8 points a thread", "blocks of 64 threads", "registers for 1024 threads"};

  template <class Exec, class Nest, class Body>
  static void launch(int way, const Exec& exec, const std::string& label, const Nest& nest,
                     const Body& body) {
    if (way == 5) return launch_points<64>(exec, label, nest, body);
    if (way == 6) return launch_points<1024>(exec, label, nest, body);
    launch_points<0>(exec, label, nest, body, (1 << way) / 2);
  }
};

/// The ways to launch on a CPU. Smaller shares, handed out on demand, even out unequal work.
struct CpuWays {
  static constexpr std::array<const char*, 3> names{"the default", "8 shares a thread",
                                                    "64 shares a thread"};

  template <class Exec, class Nest, class Body>
  static void launch(int way, const Exec& exec, const std::string& label, const Nest& nest,
                     const Body& body) {
    if (way == 0) return launch_points<0>(exec, label, nest, body);
    const Index shares = std::min(nest.size(), Index{exec.concurrency()} * (way == 1 ? 8 : 64));
    const Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>
        policy(exec, 0, shares, Kokkos::ChunkSize(1));
    walk_rows(nest, body, shares,
              [&](const auto& walker) { Kokkos::parallel_for(label, policy, walker); });
  }
};

template <Index First> struct TunedFor {
  template <BoundsFor<First> B, class Body>
  void operator()(const std::string& label, const B& bounds, const Body& body) const {
    using Ways = std::conditional_t<ExecTraits<>::is_gpu, GpuWays, CpuWays>;
    require_kokkos("kernel", label);
    const auto nest = nest_of<First>(bounds);
    if (nest.size() == 0) return;
    std::array<Index, decltype(nest)::rank> shape{};
    for (std::size_t d = 0; d < shape.size(); ++d) shape[d] = nest.loops[d].trips;

    const DefaultExec exec;
    const PlannedLaunch plan = plan_launch(label, shape, Ways::names);
    if (!plan.is_trial) return Ways::launch(plan.way, exec, label, nest, body);
    exec.fence("squall::autotune");
    const Kokkos::Timer timer;
    Ways::launch(plan.way, exec, label, nest, body);
    exec.fence("squall::autotune");
    record_trial(plan, timer.seconds());
  }
};

}  // namespace squall::detail

namespace squall::autotune {

/// `parallel_for(label, bounds or count, body)` does what squall::parallel_for does, and runs the
/// body once for each point. The first calls for each label and shape are fenced and timed, each
/// with another way to launch. Later calls use the best.
inline constexpr detail::TunedFor<0> parallel_for{};
inline constexpr detail::TunedFor<1> parallel_for_F{};

}  // namespace squall::autotune
