#pragma once

#include <accept/accept.hpp>

#include <memory>

namespace squall::accept {

/// While it exists, this process has a fault. It acts through Kokkos Tools callbacks, from outside
/// the mini-apps and the detectors, none of which knows of it. The kinds are:
///   flip       flips one bit of the weather state, early in each run
///   slow       makes every kernel lose a share of its speed, which is two thirds unless given
///   link       flips one bit in each buffer of outgoing messages, once it is packed
///   memory     holds one bit of the tested device memory at 1
///   product    flips one bit in each product of matrices
///   transient  flips one bit of the soak's data, once, half-way through the soak
///   hang       never returns from a kernel, between two exchanges of the coupled run
///   die        ends the process at that same point, without a word
class Fault {
public:
  Fault(const Injection& injection, double soak_seconds);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  static std::vector<std::string> kinds();
  static bool needs_other_ranks(const std::string& kind);
  /// The verdict of the check that should name the rank.
  static Verdict verdict_for(const std::string& kind);

private:
  struct Hooks;
  std::unique_ptr<Hooks> hooks_;
};

}  // namespace squall::accept
