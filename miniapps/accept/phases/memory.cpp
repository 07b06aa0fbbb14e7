// Each rank writes patterns to a share of its device's free memory, and reads them back.

#include <accept/phases/phase.hpp>
#include <accept/probes.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/pool/device_pool.hpp>
#include <squall/timer/timer.hpp>

namespace squall::accept {

void run_memory(const PhaseContext& context) {
  const ScopedTimer timer("memory");
  pool_trim();
  const int sharers = same_device(context.comm).size();
  const double bytes =
      context.memory_share * static_cast<double>(available_device_bytes()) / sharers;
  context.console.line("memory patterns on " + bytes_text(bytes));
  context.watchdog.report_progress("memory", /*alone=*/true);
  const std::int64_t wrong = test_memory(bytes, context.comm.rank());
  pool_trim();
  context.watchdog.report_progress("comparison", /*alone=*/false);
  const std::string reason = text(wrong, " words of ", bytes_text(bytes), " read back wrong");
  context.findings.add_check("memory", context.gather_suspects(wrong > 0, reason));
  context.findings.metrics.emplace_back("memory_bytes_tested", context.comm.sum(bytes));
}

}  // namespace squall::accept
