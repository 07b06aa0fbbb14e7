#pragma once

#include <memory>
#include <string>
#include <vector>

namespace squall::accept {

/// While it exists, this process has a fault. It acts through Kokkos Tools callbacks, from outside
/// the mini-apps and the detectors, none of which knows of it. The kinds are:
///   flip  flips one bit of the weather state, early in each run
///   slow  makes every kernel take three times as long
///   link  flips one bit in each buffer of outgoing messages, once it is packed
class Fault {
public:
  explicit Fault(const std::string& kind);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  static std::vector<std::string> kinds();
  static bool needs_other_ranks(const std::string& kind);

private:
  struct Hooks;
  std::unique_ptr<Hooks> hooks_;
};

}  // namespace squall::accept
