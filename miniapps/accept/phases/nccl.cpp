// The links and collectives again, through NCCL. It chooses its own routes, such as NVLink, and it
// is what most programs for GPUs use.

#include <accept/phases/phase.hpp>

namespace squall::accept {

void run_nccl(const PhaseContext& context) {
  const Communicator& comm = context.comm;
  Findings& findings = context.findings;
  const bool is_asked_for = comm.halo_path() == HaloPath::nccl;
  if (!is_asked_for && !context.plan.gpu)
    return findings.skip_check("nccl_links", "the kernels run in the host's own memory");
  if (comm.size() == 1) findings.skip_check("nccl_links", "one rank has no links");
  if (!is_asked_for && comm.size() == 1) return;

  const ScopedTimer timer("NCCL");
  context.begin("starting NCCL");
  if (const std::string why = DeviceMessages::why_unavailable(comm); !why.empty()) {
    for (const char* const check : {"nccl_links", "nccl_collectives", "nccl_network"})
      findings.skip_check(check, why);
    return;
  }
  std::optional<DeviceMessages> nccl;
  try {
    const Communicator::Waiting waiting(comm);
    nccl.emplace(comm);
  } catch (const SharedError& error) {
    return findings.set_check("nccl_links", {.doubts = {{error.what()}}}, Verdict::incomplete);
  }
  context.console.line("links and collectives through " + nccl->library());
  for (Fields& host : findings.inventory) host.emplace_back("nccl", nccl->library());
  if (comm.size() > 1) run_nccl_links(context, *nccl);
  run_nccl_collectives(context, *nccl);
}

}  // namespace squall::accept
