// Uses every header path and name of release 0.1 that has since been moved or replaced. Do not
// bring it up to date: it stands for the programs that users have.

#include <squall/app/console.hpp>
#include <squall/app/machine.hpp>
#include <squall/app/options.hpp>
#include <squall/app/output.hpp>
#include <squall/app/probe.hpp>
#include <squall/app/program.hpp>
#include <squall/app/repeat.hpp>
#include <squall/app/report.hpp>
#include <squall/app/result.hpp>
#include <squall/app/settings.hpp>
#include <squall/app/stop_signal.hpp>
#include <squall/comm/decomposition.hpp>

#include <csignal>

using namespace squall;

namespace {

Result run(const RunOptions& options, const Communicator& comm) {
  const Console console(comm, options.quiet);
  console.line(text(describe_machine(comm, GpuAwareMode::off).ranks.size(), " ranks"));
  require_memory(comm, "nothing", 0, 0);
  Result result;
  const auto expect = [&](const char* name, bool holds) {
    result.checks.push_back(Check::at_most(name, holds ? 0 : 1, 0));
  };

  int calls = 0;
  comm.together([&] { ++calls; });
  expect("together", calls == 1);
  expect("combine", comm.combine(1) == comm.size());
  std::vector<std::int64_t> counts(comm.size(), 1);
  expect("deliver",
         comm.deliver(std::vector(comm.size(), comm.rank()), counts).back() == comm.size() - 1);
  expect("gather", !comm.is_root() == comm.gather("words").empty());
  const Decomposition block = decompose(40, 4, comm.size(), comm.rank(), 4);
  expect("decompose", block.x.before != AxisSplit::no_rank && block.z.before == AxisSplit::no_rank);
  expect("repeat", time_repeated(comm, "nothing", 3, [] {}).count == 3);
  expect("probe", copy_bandwidth(1 << 20, 1) > 0);

  const StopSignal stop;
  std::raise(SIGUSR1);
  expect("signal", StopSignal::received());
  return result;
}

std::function<Result(const Communicator&)> prepare(const Settings& /*settings*/,
                                                   const RunOptions& options) {
  return [options](const Communicator& comm) { return run(options, comm); };
}

}  // namespace

int main(int argc, char** argv) {
  const Program program{"old",
                        "A program of release 0.1.",
                        {{"restart", "FILE", "read"}, {"checkpoint", "FILE", "write"}},
                        {{"tuned", "the only one"}},
                        {"restart"},
                        {"checkpoint"},
                        prepare};
  return run_program(program, argc, argv);
}
