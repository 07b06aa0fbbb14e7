#pragma once

#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>

namespace squall::accept {

/// Words whose bits depend on their place and a seed, in memory that `Exec` can reach.
template <class Exec = DefaultExec> struct Pattern {
  std::uint64_t* words;
  Index size;
  std::uint64_t seed;
  std::uint64_t invert = 0;

  KOKKOS_FUNCTION std::uint64_t at(Index n) const { return scramble(scramble(seed) + n) ^ invert; }
  KOKKOS_FUNCTION void operator()(Index n) const { words[n] = at(n); }
  KOKKOS_FUNCTION void operator()(Index n, Index& wrong) const {
    wrong += words[n] != at(n) ? 1 : 0;
  }

  /// Returns when the words have been written.
  void write(const std::string& label) const {
    parallel_for(Exec(), label, size, *this);
    Exec().fence(label);
  }

  Index count_wrong() const {
    Index wrong = 0;
    parallel_reduce(Exec(), "squall::accept::compare", size, *this, wrong);
    return wrong;
  }
};

}  // namespace squall::accept
