#pragma once

#include <accept/findings.hpp>

namespace squall::accept {

/// What a run's verdict rests on, and what it does not.
struct Coverage {
  std::string headline;  ///< as in "answers right on 2 ranks; speed, ECC and PCIe not judged"
  std::vector<std::pair<std::string, std::string>> not_judged;  ///< subjects, with their reasons
  bool speed_judged = false;

  /// The headline with the reasons, in one line.
  std::string in_full() const;
};

Coverage coverage_of(const Findings& findings);

}  // namespace squall::accept
