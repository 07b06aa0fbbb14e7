// Each rank writes patterns to a share of its device's free memory, and reads them back. Beside a
// GPU it does the same with the host's memory.

#include <accept/phases/phase.hpp>
#include <accept/probes.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/pool/device_pool.hpp>

namespace squall::accept {
namespace {

void check_memory(const PhaseContext& context, const std::string& check, Memory memory,
                  double bytes) {
  context.console.line(text("patterns on ", bytes_text(bytes), " of ",
                            memory == Memory::host ? "host memory" : "memory"));
  std::int64_t wrong = 0;
  context.run_alone(check, [&](const Context&) {
    wrong = test_memory(memory, bytes, context.comm.rank(), [&] {
      context.watchdog.tick();
      return !context.stop_requested();
    });
    pool_trim();
  });
  const std::string reason = text(wrong, " words of ", bytes_text(bytes), " read back wrong");
  const Blame blame{context.gather_suspects(wrong > 0, reason)};
  context.findings.set_if_failed(check, blame);
  context.begin("comparison");  // A test that was cut short ends here, and does not pass.
  context.findings.set_check(check, blame);
  context.findings.metrics.emplace_back(check + "_bytes_tested", context.comm.sum(bytes));
}

}  // namespace

void run_memory(const PhaseContext& context) {
  const ScopedTimer timer("memory");
  pool_trim();
  context.begin("measuring the free memory");
  const int device_sharers = same_device(context.comm).size();
  const int host_sharers = context.comm.node().size();
  const double on_device = static_cast<double>(available_device_bytes()) / device_sharers;
  const double on_host = static_cast<double>(available_host_bytes()) / host_sharers;
  check_memory(context, "memory", Memory::device, context.device_memory_share * on_device);
  if (context.plan.gpu) {
    check_memory(context, "host_memory", Memory::host, context.host_memory_share * on_host);
  } else {
    context.findings.skip_check("host_memory", "without a GPU, the memory check has covered it");
  }
}

}  // namespace squall::accept
