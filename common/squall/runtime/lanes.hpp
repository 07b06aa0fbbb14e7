#pragma once

#include <squall/runtime/traits.hpp>

namespace squall {

/// A team's threads form groups of this many lanes: a warp, or half of a wavefront.
inline constexpr int group_lanes = 32;

/// Whether the lanes of a group can read each other's registers. SYCL does not promise the size of
/// a sub-group, so it is left out.
inline constexpr bool has_shuffles =
    ExecTraits<>::backend == Backend::cuda || ExecTraits<>::backend == Backend::hip;

/// Passes up to `Count` values at a time between the lanes of a group. CUDA and HIP do that with
/// shuffles, which need no barrier. Elsewhere the values go through the team's scratch memory, of
/// which this takes `scratch_bytes`. Every thread of the team must therefore make each call.
template <class Value, int Count, int TeamSize> class LaneExchange {
  static_assert(TeamSize % group_lanes == 0, "a team must be made of whole groups");
  // Calls use the two sets in turn, so that one barrier a call is enough.
  using Slots = Value[2][Count][TeamSize];

public:
  /// The level-0 scratch memory that a team needs for it.
  static constexpr std::size_t scratch_bytes = has_shuffles ? 0 : sizeof(Slots);

  /// Every thread of the team makes one, which takes that memory.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION explicit LaneExchange(const Team& team)
      : slots_(has_shuffles ? nullptr : static_cast<Slots*>(team_scratch(team, sizeof(Slots)))) {}

  /// Replaces `values` with those that lane `source` of this thread's group has passed.
  template <class Team, int N>
  KOKKOS_FORCEINLINE_FUNCTION void take([[maybe_unused]] const Team& team, Value (&values)[N],
                                        int source) {
    static_assert(N <= Count);
#if defined(__CUDA_ARCH__)
    SQUALL_UNROLL
    for (Value& value : values) value = __shfl_sync(~0U, value, source);
#elif defined(__HIP_DEVICE_COMPILE__)
    SQUALL_UNROLL
    for (Value& value : values) value = __shfl(value, source, group_lanes);
#else
    const int self = team.team_rank();
    turn_ = 1 - turn_;
    for (int n = 0; n < N; ++n) (*slots_)[turn_][n][self] = values[n];
    team.team_barrier();
    for (int n = 0; n < N; ++n) values[n] = (*slots_)[turn_][n][self - self % group_lanes + source];
#endif
  }

  /// Whether `vote` is true in any of the threads that have to keep in step with this one. Those
  /// are its group at the least, and its team at the most.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION bool any([[maybe_unused]] const Team& team, bool vote) {
#if defined(__CUDA_ARCH__)
    return __any_sync(~0U, vote) != 0;
#elif defined(__HIP_DEVICE_COMPILE__)
    return __any(vote) != 0;
#else
    turn_ = 1 - turn_;
    Value(&votes)[TeamSize] = (*slots_)[turn_][0];
    votes[team.team_rank()] = vote ? 1 : 0;
    team.team_barrier();
    for (const Value other : votes) vote = vote || other != 0;
    return vote;
#endif
  }

private:
  Slots* slots_;
  int turn_ = 0;
};

}  // namespace squall
