#include <squall/app/program.hpp>

#include <squall/app/console.hpp>
#include <squall/app/probe.hpp>
#include <squall/app/report.hpp>
#include <squall/comm/scope_guard.hpp>
#include <squall/io/files.hpp>
#include <squall/pool/device_pool.hpp>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <thread>

namespace squall {
namespace {

constexpr std::size_t largest_deck = std::size_t{1} << 20;
constexpr double largest_probe = 0x1p30;

std::string name_of(const Program& program) { return "squall-" + program.app; }

std::vector<Option> all_options(const Program& program) {
  std::vector<Option> options = deck_options(program);
  if (!program.kernels.empty()) options.push_back({"list-kernels", "", "list the kernel variants"});
  options.push_back({"help", "", "show this text"});
  options.push_back({"version", "", "show the version"});
  return options;
}

/// The answer to --help, --version or --list-kernels, if one of them is asked.
std::string information(const Program& program, const Settings::Layer& flags) {
  if (flags.contains("help")) {
    return text(
        "Usage: ", name_of(program), " [DECK] [flags]\n\n", program.summary, "\n\n",
        describe_options(all_options(program)),
        "\nA deck is a TOML file whose keys are these flags; a flag overrides the deck. Kokkos's "
        "own\n"
        "--kokkos-* flags work too. Exit codes: 0 passed, 1 could not run, 2 wrong, 5 too slow.\n");
  }
  if (flags.contains("version")) return text(name_of(program), ' ', version_text(), '\n');
  std::string lines;
  for (const KernelVariant& variant : program.kernels) {
    lines += variant.name + std::string(12 - variant.name.size(), ' ') + variant.summary + '\n';
  }
  return flags.contains("list-kernels") ? lines : "";
}

Settings read_settings(const Program& program, const CommandLine& line, const Communicator& comm) {
  if (line.deck_path.empty()) return {line.flags, {}, ""};
  std::string content;
  comm.on_root([&] { content = read_text("deck", line.deck_path, largest_deck); });
  return {line.flags, parse_deck(deck_options(program), comm.broadcast(content), line.deck_path),
          line.deck_path};
}

/// Finds out before any long work that the results can be written, and will replace no input.
void check_files(const Program& program, const Settings& settings) {
  std::vector<std::string> keys = program.writes;
  keys.insert(keys.end(), {"output", "report"});
  std::vector<std::pair<std::string, std::string>> files{{"deck", settings.deck_path()}};
  for (const std::string& key : program.reads) files.emplace_back(key, settings.input_path(key));
  for (const std::string& key : keys) {
    if (!settings.has(key)) continue;
    require_writable(key, settings.string(key));
    files.emplace_back(key, settings.string(key));
  }
  // A run may replace the checkpoint that it starts from.
  for (const char* const spared : {"restart", "checkpoint"}) {
    auto others = files;
    std::erase_if(others, [&](const auto& file) { return file.first == spared; });
    require_distinct(others);
  }
}

/// Sets the run's speed beside what the hardware does on a copy of the same size.
void add_hardware_limits(Result& result, const Communicator& comm) {
  if (result.working_bytes == 0) return;
  pool_trim();
  comm.barrier();
  const double bandwidth =
      comm.sum(copy_bandwidth(std::min(result.working_bytes, largest_probe), 3));
  comm.barrier();
  const double rate = comm.sum(multiply_add_rate());
  result.metrics.insert(result.metrics.end(),
                        {{"copy_bytes_per_second", bandwidth},
                         {"share_of_bandwidth", result.metric("bytes_per_second") / bandwidth},
                         {"peak_flops_per_second", rate}});
}

int run(const Program& program, const CommandLine& line, const Communicator& comm) {
  const Settings settings = read_settings(program, line, comm);
  const std::string aware = settings.choice("gpu-aware", {"auto", "on", "off"});
  const Machine machine = describe_machine(comm, aware == "auto" ? GpuAwareMode::automatic
                                                 : aware == "on" ? GpuAwareMode::on
                                                                 : GpuAwareMode::off);
  std::vector<std::string> variants{"tuned"};
  for (const KernelVariant& variant : program.kernels) {
    if (variant.name != "tuned") variants.push_back(variant.name);
  }
  const RunOptions options{settings.choice("kernels", variants), settings.string("output"),
                           machine.halo.path, settings.flag("quiet")};
  const auto work = program.prepare(settings, options);
  comm.on_root([&] { check_files(program, settings); });

  const Console console(comm, options.quiet);
  if (console.prints())
    console.print(text(name_of(program), ' ', version_text(), ' ', machine_text(machine)));
  Result result = work(comm);
  add_hardware_limits(result, comm);
  const std::vector<TimerSummary> timers = summarize_timers(comm);
  const Verdict verdict = result.verdict();

  console.print(result_text(result) + timer_table(timers));
  console.print(
      text("digest: ", digest_text(result.digest), "\nverdict: ", name_of(verdict), '\n'));
  comm.on_root([&] {
    for (const Check& check : result.checks) {
      if (check.state == Check::State::failed)
        std::cerr << name_of(program) + ":" + check_text(check).substr(1);
    }
    if (settings.has("report"))
      write_text("report", settings.string("report"),
                 report_json(program.app, result, timers, machine));
  });
  return comm.max(comm.is_root() ? static_cast<int>(verdict) : 0);
}

/// Ranks that fail meet here. If all come, the lowest speaks and all end in good order. If the
/// others are still at work, or waiting for this rank, the job has to be aborted.
void report_failure(const std::string& message, const Communicator& meeting) {
  MPI_Request all_here = MPI_REQUEST_NULL;
  MPI_Ibarrier(meeting.get(), &all_here);
  const Stopwatch watch;
  // Higher ranks wait longer, so that as a rule only one of them aborts.
  const double patience = 5 + std::min(meeting.rank(), 20) * 0.5;
  for (int done = 0; MPI_Test(&all_here, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    if (watch.seconds() > patience) {
      std::cerr << text(message, " (on rank ", meeting.rank(), ")\n");
      MPI_Abort(meeting.get(), 1);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (meeting.is_root()) std::cerr << message + '\n';
}

}  // namespace

std::vector<Option> deck_options(const Program& program) {
  std::vector<Option> options = program.options;
  if (!program.kernels.empty()) {
    options.push_back({"kernels", "NAME", "the kernel variant (tuned)"});
    options.push_back({"output", "FILE.nc", "write the result as NetCDF"});
  }
  options.push_back({"report", "FILE.json", "write the report"});
  options.push_back(
      {"gpu-aware", "auto|on|off", "hand MPI device buffers, or stage through the host (auto)"});
  options.push_back({"quiet", "", "print only errors and failed checks"});
  return options;
}

int run_program(const Program& program, int argc, char** argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  std::vector<std::string> kokkos_flags = take_kokkos_flags(words);
  CommandLine line;
  std::string usage_error;
  try {
    check_kokkos_flags(kokkos_flags);
    line = parse_command_line(all_options(program), words);
  } catch (const Error& error) {
    usage_error = error.what();
  }

  // Questions and usage errors need no device, and a login node may have none.
  const std::string answer = information(program, line.flags);
  if (!answer.empty() || !usage_error.empty()) {
    if (launcher_rank().value_or(0) == 0) {
      usage_error.empty() ? std::cout << answer
                          : std::cerr << name_of(program) + ": " + usage_error + '\n';
    } else if (!usage_error.empty()) {
      std::this_thread::sleep_for(std::chrono::seconds(1));  // The first exit ends rank 0 too.
    }
    return usage_error.empty() ? 0 : 1;
  }

  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit is then an error like a full disk.
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  std::vector<char*> kokkos_argv{argv[0]};
  for (std::string& flag : kokkos_flags) kokkos_argv.push_back(flag.data());
  auto kokkos_argc = static_cast<int>(kokkos_argv.size());
  kokkos_argv.push_back(nullptr);
  const ScopeGuard guard(kokkos_argc, kokkos_argv.data());

  const Communicator world(MPI_COMM_WORLD);
  const Communicator meeting = world.split(0);
  int code = 1;
  try {
    code = run(program, line, world);
  } catch (const std::bad_alloc&) {
    report_failure(name_of(program) + ": out of host memory", meeting);
  } catch (const std::exception& error) {
    report_failure(name_of(program) + ": " + error.what(), meeting);
  }
  timer_reset();
  return code;
}

}  // namespace squall
