#include <accept/phases/phase.hpp>

namespace squall::accept {

// Each is defined in the file of its name.
void run_screening(const PhaseContext&);
void run_memory(const PhaseContext&);
void run_links(const PhaseContext&);
void run_coupled(const PhaseContext&);
void run_storage(const PhaseContext&);
void run_soak(const PhaseContext&);

std::vector<Phase> phases(const Config& config) {
  std::vector<Phase> table{{"answers", run_screening},
                           {"memory", run_memory},
                           {"links", run_links},
                           {"coupled", run_coupled},
                           {"storage", run_storage}};
  if (config.duration > 0) table.push_back({"soak_answers", run_soak});
  return table;
}

Found PhaseContext::gather_suspects(bool condition, const std::string& reason) const {
  Found found;
  const std::vector<std::string> reasons = comm.gather(condition ? reason : "");
  for (int rank = 0; rank < std::ssize(reasons); ++rank) {
    if (!reasons[rank].empty()) found.emplace_back(rank, reasons[rank]);
  }
  return found;
}

void PhaseContext::add_speed_check(const std::string& check, const Found& slow,
                                   const std::string& caveat) const {
  if (!judges_speed) {
    findings.skip_check(check, "--allow-shared was given");
  } else if (slow.empty() && !caveat.empty()) {
    findings.skip_check(check, caveat);
  } else {
    findings.add_check(check, slow, Verdict::slow);
  }
}

}  // namespace squall::accept
