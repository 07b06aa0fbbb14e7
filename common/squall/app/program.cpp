#include <squall/app/program.hpp>

#include <squall/app/detail/describe.hpp>
#include <squall/app/detail/kokkos_start.hpp>
#include <squall/app/detail/run_files.hpp>
#include <squall/app/detail/stop_signal.hpp>
#include <squall/app/detail/usage.hpp>
#include <squall/app/probe/roofline.hpp>
#include <squall/app/report/earlier_report.hpp>
#include <squall/app/report/report.hpp>
#include <squall/comm/detail/nccl.hpp>
#include <squall/comm/scope_guard.hpp>
#include <squall/io/files.hpp>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <thread>
#include <utility>

namespace squall {
namespace {

std::string read_deck(const CommandLine& line) {
  constexpr std::size_t largest_deck = std::size_t{1} << 20;
  return line.deck_path.empty() ? "" : read_text("deck", line.deck_path, largest_deck);
}

Settings settings_of(const Program& program, const CommandLine& line, const std::string& deck) {
  return {line.flags, parse_deck(deck_options(program), deck, line.deck_path), line.deck_path};
}

Settings read_settings(const Program& program, const CommandLine& line, const Communicator& comm) {
  std::string deck;
  comm.on_root([&] { deck = read_deck(line); });
  return settings_of(program, line, comm.broadcast(deck));
}

std::string call_before_start(const Program& program, const CommandLine& line,
                              const Launch& launch) {
  if (!program.before_start || launcher_rank().value_or(0) != 0) return "";
  Settings settings;
  try {
    settings = settings_of(program, line, read_deck(line));
  } catch (const Error&) {  // All the ranks will meet this error again, and report it.
    settings = {line.flags, {}, line.deck_path};
  }
  return program.before_start(settings, launch);
}

GpuAwareMode read_gpu_aware_mode(const Settings& settings) {
  const std::string mode = settings.choice("gpu-aware", {"auto", "on", "off"});
  if (mode == "auto") return GpuAwareMode::automatic;
  return mode == "on" ? GpuAwareMode::on : GpuAwareMode::off;
}

bool wants_nccl(const Settings& settings) {
  if (settings.choice("transport", {"mpi", "nccl"}) == "mpi") return false;
  settings.unused("gpu-aware", {"transport"}, "the halos do not travel through MPI");
  return true;
}

RunOptions read_run_options(const Program& program, const Settings& settings, HaloPath path,
                            const Launch& launch) {
  std::vector<std::string> variants{RunOptions().kernels};  // The default comes first.
  for (const KernelVariant& variant : program.kernels) {
    if (variant.name != variants[0]) variants.push_back(variant.name);
  }
  return {settings.choice("kernels", variants),
          settings.string("output"),
          path,
          settings.flag("quiet"),
          launch,
          settings.flag("loopback")};
}

std::vector<Fields> list_of(const Notes& notes) {
  std::vector<Fields> list;
  for (const auto& [kind, words] : notes.all()) list.push_back({{"kind", kind}, {"note", words}});
  return list;
}

/// From the command line to the exit code: settings, then a job, then a result, then the report.
int run_job(const Program& program, const CommandLine& line, const Launch& launch,
            const Communicator& comm, EarlierReport& earlier) {
  const Settings settings = read_settings(program, line, comm);
  Machine machine = describe_machine(comm, read_gpu_aware_mode(settings));
  if (wants_nccl(settings)) machine.halo = {HaloPath::nccl, "--transport nccl"};
  machine.launch = launch;
  machine.loops_back = settings.flag("loopback");
  const RunOptions options = read_run_options(program, settings, machine.halo.path, launch);
  const Job job = program.prepare(settings, options);
  const std::list<FileLock> locks = lock_files(program, settings, comm);

  Context context(comm.with_halo_path(machine.halo.path).with_loopback(machine.loops_back));
  if (context.comm.nccl() != nullptr)
    machine.halo.reason += " has loaded " + context.comm.nccl()->name();
  const Console console(comm, options.quiet);
  if (console.prints())
    console.print(text(name_of(program), ' ', version_text(), ' ', machine_text(machine)));
  context.console = console;
  context.notes = settings.notes();
  bool has_begun = false;
  context.begin = [&] {
    if (std::exchange(has_begun, true)) return;
    for (const auto& [kind, words] : context.notes.all()) console.line(text(kind, ": ", words));
    if (settings.has("report") && !program.before_start)
      comm.on_root([&] {
        earlier.set_aside(settings.string("report"), program.gives_evidence ? &launch : nullptr);
      });
  };
  if (!program.begins_itself) context.begin();
  const Stopwatch watch;
  const std::clock_t start = std::clock();
  Result result = job.with_signals(context);
  machine.busy_cores =
      comm.sum(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / watch.seconds());
  result.lists.emplace_back("inputs", list_of(context.notes));
  add_hardware_limits(result, comm);
  const std::vector<TimerSummary> timers = summarize_timers(comm);
  const Verdict verdict = result.verdict();
  Scaling scaling = program.scaling;
  scaling.by_itself = job.description.scaling.value_or(scaling).by_itself;

  console.print(result_text(result) + timer_table(timers));
  console.line("digest: " + digest_text(result.digest));
  if (!result.headline.empty()) console.line(result.headline);
  for (const auto& [subject, reason] : result.not_judged)
    console.line(text("  ", subject, ": ", reason));
  console.line(text("verdict: ", name_of(verdict)));
  comm.on_root([&] {
    for (const Check& check : result.checks) {
      if (check.state == Check::State::failed)
        std::cerr << name_of(program) + ":" + check_text(check).substr(1);
    }
    require(std::ferror(stdout) == 0, "cannot write all of the standard output");
    if (settings.has("report"))
      earlier.replace(
          settings.string("report"), program.app,
          report_json(program.app, result, timers, machine, program.figure_of_merit, scaling),
          verdict);
    if (const std::string place = earlier.whereabouts(); !place.empty()) console.line(place);
  });
  return comm.max(comm.is_root() ? static_cast<int>(verdict) : 0);
}

std::string describe(const Program& program, const CommandLine& line) {
  const Settings settings = settings_of(program, line, read_deck(line));
  std::optional<int> ranks;
  if (settings.string("describe") != "true")
    ranks = settings.integer("describe", 1, 1, 1'000'000'000);
  read_gpu_aware_mode(settings);
  wants_nccl(settings);
  const RunOptions options = read_run_options(program, settings, HaloPath::staged, {});
  return describe_json(program, settings, options, ranks);
}

/// MPI for several threads can be slower, so a run asks for it only if it may have such files. The
/// deck has not been read yet.
bool may_write_beside(const Program& program, const CommandLine& line) {
  const auto choice = line.flags.find("write-mode");
  if (!program.writes_beside ||
      (choice != line.flags.end() && plain_word(choice->second.values.back()) == "in-turn"))
    return false;
  return !line.deck_path.empty() || line.flags.contains("output") ||
         line.flags.contains("checkpoint");
}

/// A rank that has failed waits here, on a communicator that is used for nothing else. If all ranks
/// arrive, rank 0 prints the message and all end in good order. If the others are still at work, or
/// are waiting for this rank, the job has to be aborted.
void report_failure(const std::string& message, const Communicator& failures) {
  MPI_Request all_here = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures.get(), &all_here);
  const Stopwatch watch;
  // Higher ranks wait longer, so that as a rule only one of them aborts.
  const double timeout = 5 + std::min(failures.rank(), 20) * 0.5;
  for (int done = 0; MPI_Test(&all_here, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    if (watch.seconds() > timeout) {
      std::cerr << text(message, " (on rank ", failures.rank(), ")\n");
      MPI_Abort(failures.get(), 1);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (failures.is_root()) std::cerr << message + '\n';
}

/// For an error that every process meets, when they cannot talk to each other. Returns the exit
/// code.
int refuse_without_mpi(const Program& program, bool is_first, const std::string& message) {
  if (is_first) {
    std::cerr << name_of(program) + ": " + message + '\n';
  } else {
    std::this_thread::sleep_for(std::chrono::seconds(1));  // The first exit ends rank 0 too.
  }
  return 1;
}

}  // namespace

int run_program(const Program& program, int argc, char** argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  const std::vector<std::string> kokkos_flags = take_kokkos_flags(words);
  CommandLine line;
  std::string usage_error;
  try {
    line = parse_command_line(command_line_options(program), words);
    line.deck_path = find_deck(line.deck_path);
  } catch (const Error& error) {
    usage_error = error.what();
  }

  // Once Open MPI has started alone, the environment calls every process rank 0.
  const bool is_first = launcher_rank().value_or(0) == 0;

  // Questions and usage errors need no device, and a login node may have none.
  std::string answer = answer_query(program, line.flags);
  try {
    if (answer.empty() && line.flags.contains("describe")) answer = describe(program, line);
  } catch (const std::exception& error) {
    usage_error = error.what();
  }
  if (!usage_error.empty()) return refuse_without_mpi(program, is_first, usage_error);
  if (!answer.empty()) {
    if (is_first) std::cout << answer;
    return 0;
  }

  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit is then an error like a full disk.
  std::optional<StopSignal> stop_signal;
  if (program.on_signal == OnSignal::request_stop) stop_signal.emplace();
  const Launch launch = Launch::now({argv, argv + argc});
  EarlierReport earlier(call_before_start(program, line, launch));

  std::optional<ScopeGuard> guard;
  try {
    start_kokkos(guard, argv[0], kokkos_flags, name_of(program) + ": ", is_first,
                 may_write_beside(program, line));
  } catch (const std::exception& error) {
    return refuse_without_mpi(program, is_first, error.what());
  }

  const Communicator world(MPI_COMM_WORLD);
  if (const std::string mismatch = launcher_mismatch(world.size()); !mismatch.empty())
    return refuse_without_mpi(program, is_first, mismatch);
  const Communicator failures = world.split(0);
  int code = 1;
  const auto report = [&](const std::string& cause) {
    const std::string place = earlier.whereabouts();
    report_failure(text(name_of(program), ": ", cause, place.empty() ? "" : "; ", place), failures);
  };
  try {
    code = run_job(program, line, launch, world, earlier);
  } catch (const std::bad_alloc&) {
    report("out of host memory");
  } catch (const std::exception& error) {
    report(error.what());
  }
  timer_reset();
  return code;
}

}  // namespace squall
