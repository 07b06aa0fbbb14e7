#pragma once

#include <squall/launch/detail/walkers.hpp>
#include <squall/pool/device_space.hpp>
#include <squall/runtime/lifecycle.hpp>

#include <string>

namespace squall {

/// The most threads that a GPU block of the launch will have; 0 leaves it to Kokkos.
template <unsigned MaxThreads = 0> struct Config {};

namespace detail {

/// A file and a line. As default arguments, the two built-in functions give those of the caller.
struct CallSite {
  const char* file;
  int line;

  std::string label() const {
    const std::string_view path = file;
    return std::string(path.substr(path.find_last_of('/') + 1)) + ':' + std::to_string(line);
  }
};

/// A count or a loop nest of the launcher's own style.
template <class B, Index First>
concept BoundsFor = std::is_integral_v<B> || B::first_index == First;

template <class Exec>
concept Instance = Kokkos::is_execution_space_v<Exec>;

template <Index First, class B> auto nest_of(const B& bounds) {
  if constexpr (std::is_integral_v<B>) {
    return NestOf<First, 1>(bounds);
  } else {
    return NestOf<First, B::rank>(bounds);
  }
}

/// Whether int holds every index, every product of a trip and a stride, and the flat range.
template <class Nest> bool fits_int(const Nest& nest) {
  constexpr Index limit = Index{1} << 30;
  const auto fits = [](Index value) { return value > -limit && value < limit; };
  for (const auto& loop : nest.loops) {
    if (!fits(loop.lower) || !fits(loop.last()) || !fits(loop.stride)) return false;
  }
  return nest.size() < limit;
}

/// Calls `run(functor)` with a walker that cuts the nest into so many shares.
template <class Nest, class Body, class Run>
void walk_rows(const Nest& nest, const Body& body, Index shares, const Run& run) {
  constexpr int N = Nest::rank;
  if (fits_int(nest) && nest.loops[N - 1].stride == 1) {
    run(RowWalker<int, N, Body>(nest, body, shares));
  } else {
    run(RowWalker<Index, N, Body>(nest, body, shares));
  }
}

/// Calls `run(policy, functor)` with the walker that suits the instance and the nest.
template <unsigned MaxThreads, class Exec, class Nest, class Body, class Run>
void walk(const Exec& exec, const Nest& nest, const Body& body, const Run& run) {
  if constexpr (ExecTraits<Exec>::is_gpu) {
    const auto launch = [&]<class I>(I points) {
      using Policy =
          Kokkos::RangePolicy<Exec, Kokkos::IndexType<I>, Kokkos::LaunchBounds<MaxThreads>>;
      Nest filled = nest;  // A divider needs a divisor, even if no thread will use it.
      for (auto& loop : filled.loops) loop.trips = std::max<Index>(loop.trips, 1);
      run(Policy(exec, 0, points), PointWalker<I, Nest::rank, Body>(filled, body));
    };
    fits_int(nest) ? launch(static_cast<int>(nest.size())) : launch(nest.size());
  } else {
    const Index shares = std::min<Index>(nest.size(), exec.concurrency());
    const Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>> policy(exec, 0, shares,
                                                                     Kokkos::ChunkSize(1));
    walk_rows(nest, body, shares, [&](const auto& walker) { run(policy, walker); });
  }
}

/// Gives a walker the exact signature from which Kokkos learns the type of a reduction.
template <class Walker, class I, class Value> struct Reducing {
  Walker walker;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(I item, Value& value) const { walker(item, value); }
};

/// In a large launch each GPU thread takes four points from a run of 2048, which spreads the cost
/// of starting a thread and keeps neighbours close in time. A small launch needs every thread it
/// can get.
template <class Walker, class I> struct Striding {
  static constexpr I width = 512;
  Walker walker;
  I points;
  I each = points < (1 << 22) ? 1 : 4;

  I threads() const { return each == 1 ? points : (points / (each * width) + 1) * width; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(I thread) const {
    const I first = (thread & ~(width - 1)) * each + (thread & (width - 1));
    const I end = Kokkos::min(points, first + each * width);
    for (I point = first; point < end; point += width) walker(point);
  }
};

/// `each` is the number of points for a GPU's thread, or 0 for the usual number.
template <unsigned MaxThreads, class Exec, class Nest, class Body>
void launch_points(const Exec& exec, const std::string& label, const Nest& nest, const Body& body,
                   int each = 0) {
  if (nest.size() == 0) return;
  walk<MaxThreads>(exec, nest, body,
                   [&]<class Policy, class Walker>(const Policy& policy, const Walker& walker) {
                     if constexpr (ExecTraits<Exec>::is_gpu) {
                       Striding<Walker, typename Policy::index_type> striding{walker, policy.end()};
                       if (each > 0) striding.each = each;
                       Kokkos::parallel_for(label, Policy(exec, 0, striding.threads()), striding);
                     } else {
                       Kokkos::parallel_for(label, policy, walker);
                     }
                   });
}

template <Index First> struct ParallelFor {
  template <Instance Exec, BoundsFor<First> B, class Body, unsigned MaxThreads = 0>
  void operator()(const Exec& exec, const std::string& label, const B& bounds, const Body& body,
                  Config<MaxThreads> = {}) const {
    launch_points<MaxThreads>(exec, label, nest_of<First>(bounds), body);
  }

  template <BoundsFor<First> B, class Body, unsigned MaxThreads = 0>
  void operator()(const std::string& label, const B& bounds, const Body& body,
                  Config<MaxThreads> config = {}) const {
    require_kokkos("kernel", label);
    (*this)(DefaultExec(), label, bounds, body, config);
  }

  template <Instance Exec, BoundsFor<First> B, class Body, unsigned MaxThreads = 0>
  void operator()(const Exec& exec, const B& bounds, const Body& body,
                  Config<MaxThreads> config = {},
                  CallSite site = {__builtin_FILE(), __builtin_LINE()}) const {
    (*this)(exec, site.label(), bounds, body, config);
  }

  template <BoundsFor<First> B, class Body, unsigned MaxThreads = 0>
  void operator()(const B& bounds, const Body& body, Config<MaxThreads> config = {},
                  CallSite site = {__builtin_FILE(), __builtin_LINE()}) const {
    (*this)(site.label(), bounds, body, config);
  }
};

template <Index First> struct ParallelReduce {
  template <Instance Exec, BoundsFor<First> B, class Body, class Result>
  void operator()(const Exec& exec, const std::string& label, const B& bounds, const Body& body,
                  Result&& result) const {
    using Plain = std::remove_cvref_t<Result>;
    if constexpr (Kokkos::is_reducer_v<Plain>) {
      walk<0>(exec, nest_of<First>(bounds), body,
              [&]<class Policy, class Walker>(const Policy& policy, const Walker& walker) {
                using Functor =
                    Reducing<Walker, typename Policy::index_type, typename Plain::value_type>;
                Kokkos::parallel_reduce(label, policy, Functor{walker}, result);
              });
      if constexpr (std::is_same_v<typename Plain::result_view_type::memory_space,
                                   Kokkos::HostSpace>) {
        exec.fence("squall::parallel_reduce");
      }
    } else {
      (*this)(exec, label, bounds, body, Kokkos::Sum<Plain, Kokkos::HostSpace>(result));
    }
  }

  template <BoundsFor<First> B, class Body, class Result>
  void operator()(const std::string& label, const B& bounds, const Body& body,
                  Result&& result) const {
    require_kokkos("kernel", label);
    (*this)(DefaultExec(), label, bounds, body, result);
  }

  template <Instance Exec, BoundsFor<First> B, class Body, class Result>
  void operator()(const Exec& exec, const B& bounds, const Body& body, Result&& result,
                  CallSite site = {__builtin_FILE(), __builtin_LINE()}) const {
    (*this)(exec, site.label(), bounds, body, result);
  }

  template <BoundsFor<First> B, class Body, class Result>
  void operator()(const B& bounds, const Body& body, Result&& result,
                  CallSite site = {__builtin_FILE(), __builtin_LINE()}) const {
    (*this)(site.label(), bounds, body, result);
  }
};

}  // namespace detail

// The launchers are objects, so that argument-dependent lookup cannot pick Kokkos's functions.

/// `parallel_for([instance,] [label,] bounds or count, body [, Config<MaxThreads>{}])` calls
/// `body(i, j, ...)` once for each point, in any order. It may return before a GPU has finished.
inline constexpr detail::ParallelFor<0> parallel_for{};
inline constexpr detail::ParallelFor<1> parallel_for_F{};

/// `parallel_reduce([instance,] [label,] bounds or count, body, result)` calls
/// `body(i, j, ..., partial)`. `result` is a variable to sum into, or a Kokkos reducer.
inline constexpr detail::ParallelReduce<0> parallel_reduce{};
inline constexpr detail::ParallelReduce<1> parallel_reduce_F{};

}  // namespace squall

/// The current file and line as a kernel label, under the name that YAKL programs use.
#define YAKL_AUTO_LABEL() ::squall::detail::CallSite{__FILE__, __LINE__}.label()
