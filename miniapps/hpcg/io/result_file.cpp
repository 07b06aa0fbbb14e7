#include <hpcg/io/result_file.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/comm/timer_summary.hpp>
#include <squall/io/files.hpp>
#include <squall/runtime/device.hpp>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace squall::hpcg {
namespace {

constexpr const char* first_lines = "HPCG-Benchmark\nversion=3.1\n";

/// Lines of the form Section::Key=value.
struct Lines {
  std::string all = first_lines;

  void add(const std::string& key, const Value& value = "") {
    all += key + '=' + value_text(value) + '\n';
  }
  void heading(const std::string& words) { add("########## " + words + " ##########"); }
  void keys(const std::string& section, const Fields& fields) {
    for (const auto& [key, value] : fields) add(text(section, "::", key), value);
  }
  void section(const std::string& name, const Fields& fields) {
    add(name);
    keys(name, fields);
  }
};

const char* outcome_of(const Result& result, std::initializer_list<std::string_view> names) {
  const auto has_failed = [&](const Check& check) {
    return check.state != Check::State::passed && std::ranges::count(names, check.name) > 0;
  };
  return std::ranges::any_of(result.checks, has_failed) ? "FAILED" : "PASSED";
}

void add_problem(Lines& lines, const Measurements& found) {
  const Geometry& g = found.geometry;
  const Point whole = g.whole();
  lines.add("Release date", "March 28, 2019");
  lines.section("Machine Summary",
                {{"Distributed Processes", volume(g.ranks)},
                 {"Threads per processes", std::int64_t{device_info().threads}}});
  lines.section("Global Problem Dimensions",
                {{"Global nx", whole[0]}, {"Global ny", whole[1]}, {"Global nz", whole[2]}});
  lines.section("Processor Dimensions",
                {{"npx", g.ranks[0]}, {"npy", g.ranks[1]}, {"npz", g.ranks[2]}});
  lines.section("Local Domain Dimensions", {{"nx", g.sides[0]},
                                            {"ny", g.sides[1]},
                                            {"Lower ipz", std::int64_t{0}},
                                            {"Upper ipz", g.ranks[2] - 1},
                                            {"nz", g.sides[2]}});
  lines.heading("Problem Summary ");
  lines.section("Setup Information", {{"Setup Time", found.setup_seconds}});
  lines.section("Linear System Information", {{"Number of Equations", g.all_rows()},
                                              {"Number of Nonzero Terms", found.entries[0]}});
  lines.section("Multigrid Information",
                {{"Number of coarse grid levels", std::int64_t{levels - 1}}, {"Coarse Grids", ""}});
  for (int level = 1; level < levels; ++level) {
    lines.keys("Multigrid Information::Coarse Grids",
               {{"Grid Level", std::int64_t{level}},
                {"Number of Equations", g.on_level(level).all_rows()},
                {"Number of Nonzero Terms", found.entries[level]},
                {"Number of Presmoother Steps", std::int64_t{1}},
                {"Number of Postsmoother Steps", std::int64_t{1}}});
  }
}

/// The total is what the pool has held at most. It is divided among the levels by their rows.
void add_memory(Lines& lines, const Measurements& found) {
  const double total = found.memory_bytes / 1e9;
  const double finest = total * 512 / (512 + 64 + 8 + 1);
  lines.heading("Memory Use Summary ");
  lines.section("Memory Use Information",
                {{"Total memory used for data (Gbytes)", total},
                 {"Memory used for OptimizeProblem data (Gbytes)", 0.0},
                 {"Bytes per equation (Total memory / Number of Equations)",
                  found.memory_bytes / static_cast<double>(found.geometry.all_rows())},
                 {"Memory used for linear system and CG (Gbytes)", finest},
                 {"Coarse Grids", ""}});
  for (std::int64_t level = 1; level < levels; ++level)
    lines.keys("Memory Use Information::Coarse Grids",
               {{"Grid Level", level}, {"Memory used", finest / (1 << 3 * level)}});
}

void add_tests(Lines& lines, const Measurements& found, const Rating& rating,
               const Result& result) {
  const std::string spectral = "Spectral Convergence Tests";
  lines.heading("V&V Testing Summary ");
  lines.section(spectral, {{"Result", outcome_of(result, {"spectral", "spectral_cycle"})}});
  lines.section(spectral + "::Unpreconditioned", {{"Maximum iteration count", found.spectral.plain},
                                                  {"Expected iteration count", std::int64_t{12}}});
  lines.section(spectral + "::Preconditioned",
                {{"Maximum iteration count", found.spectral.preconditioned},
                 {"Expected iteration count", std::int64_t{2}}});
  lines.section("Departure from Symmetry |x'Ay-y'Ax|/(2*||x||*||A||*||y||)/epsilon",
                {{"Result", outcome_of(result, {"symmetry", "symmetry_cycle", "strict_symmetry",
                                                "strict_symmetry_cycle"})},
                 {"Departure for SpMV", found.symmetry.product.by_hpcg},
                 {"Departure for MG", found.symmetry.cycle.by_hpcg}});
  const std::int64_t sets = std::ssize(found.set_seconds);
  lines.heading("Iterations Summary ");
  lines.section("Iteration Count Information",
                {{"Result", outcome_of(result, {"converged"})},
                 {"Reference CG iterations per set", std::int64_t{reference_iterations}},
                 {"Optimized CG iterations per set", found.iterations},
                 {"Total number of reference iterations", sets * reference_iterations},
                 {"Total number of optimized iterations", sets * found.iterations}});
  lines.heading("Reproducibility Summary ");
  lines.section("Reproducibility Information",
                {{"Result", outcome_of(result, {"variance", "repeats"})},
                 {"Scaled residual mean", rating.mean_residual},
                 {"Scaled residual variance", rating.residual_variance}});
}

/// The bytes that HPCG credits to the sets, as read and as written.
std::pair<double, double> counted_bytes(const Measurements& found, const Rating& rating) {
  const double iterations = rating.sets * static_cast<double>(found.iterations);
  const auto rows = [&](int level) {
    return static_cast<double>(found.geometry.on_level(level).all_rows());
  };
  const auto entries = [&](int level) { return static_cast<double>(found.entries[level]); };
  const double updates = 3 * iterations + rating.sets;
  const double products = iterations + rating.sets;
  double read = updates * 32 * rows(0) + products * (12 * entries(0) + 8 * rows(0));
  double written = updates * (8 + 8 * rows(0)) + products * 8 * rows(0);
  for (int level = 0; level < levels; ++level) {
    const bool is_last = level + 1 == levels;
    read += iterations * ((is_last ? 24 : 60) * entries(level) + (is_last ? 8 : 24) * rows(level));
    written += iterations * ((is_last ? 0 : 16) * entries(level) + 8 * rows(level));
  }
  return {read, written};
}

void add_speeds(Lines& lines, const Measurements& found, const Rating& rating,
                const std::vector<TimerSummary>& timers) {
  const auto in_sets = [&](std::string_view name,
                           double TimerSummary::* which = &TimerSummary::mean) {
    double seconds = 0;
    for (const TimerSummary& timer : timers) {
      if (timer.path.back() == name && std::ranges::count(timer.path, "set") > 0)
        seconds += timer.*which;
    }
    return seconds;
  };
  const double dots = in_sets("dot products"), updates = in_sets("updates"),
               products = in_sets("product"), cycles = in_sets("preconditioner");
  const Work& work = rating.work;
  lines.heading("Performance Summary (times in sec)");
  lines.section("Benchmark Time Summary", {{"Optimization phase", found.optimize_seconds},
                                           {"DDOT", dots},
                                           {"WAXPBY", updates},
                                           {"SpMV", products},
                                           {"MG", cycles},
                                           {"Total", rating.seconds}});
  lines.section("Floating Point Operations Summary",
                {{"Raw DDOT", work.dot_products},
                 {"Raw WAXPBY", work.updates},
                 {"Raw SpMV", work.products},
                 {"Raw MG", work.cycles},
                 {"Total", work.total()},
                 {"Total with convergence overhead", work.total() * rating.credit}});
  const auto [read, written] = counted_bytes(found, rating);
  const std::string charged = "Total with convergence and optimization phase overhead";
  lines.section("GB/s Summary",
                {{"Raw Read B/W", read / rating.seconds / 1e9},
                 {"Raw Write B/W", written / rating.seconds / 1e9},
                 {"Raw Total B/W", (read + written) / rating.seconds / 1e9},
                 {charged, (read + written) * rating.credit / rating.charged_seconds / 1e9}});
  lines.section("GFLOP/s Summary", {{"Raw DDOT", work.dot_products / dots / 1e9},
                                    {"Raw WAXPBY", work.updates / updates / 1e9},
                                    {"Raw SpMV", work.products / products / 1e9},
                                    {"Raw MG", work.cycles / cycles / 1e9},
                                    {"Raw Total", work.total() / rating.seconds / 1e9},
                                    {"Total with convergence overhead",
                                     work.total() * rating.credit / rating.seconds / 1e9},
                                    {charged, rating.gflops()}});
  lines.section("User Optimization Overheads",
                {{"Optimization phase time (sec)", found.optimize_seconds},
                 {"Optimization phase time vs reference SpMV+MG time",
                  found.optimize_seconds * reference_iterations / found.reference_seconds}});
  lines.section("DDOT Timing Variations",
                {{"Min DDOT MPI_Allreduce time", in_sets("all reduce", &TimerSummary::min)},
                 {"Max DDOT MPI_Allreduce time", in_sets("all reduce", &TimerSummary::max)},
                 {"Avg DDOT MPI_Allreduce time", in_sets("all reduce")}});
}

std::string name_at(std::time_t time) {
  return fmt::format("HPCG-Benchmark_3.1_{:%Y-%m-%d_%H-%M-%S}.txt", fmt::localtime(time));
}

/// Runs that end together in one folder take the following seconds.
std::string claim_name() {
  for (std::time_t time = std::time(nullptr);; ++time) {
    std::string name = name_at(time);
    if (std::FILE* const file = std::fopen(name.c_str(), "wx")) {
      std::fclose(file);
    } else if (errno == EEXIST) {
      continue;
    }
    return name;
  }
}

}  // namespace

std::string summary_line(const Result& result) {
  if (result.verdict() != Verdict::pass) return "Final Summary::HPCG result is=INVALID.";
  return "Final Summary::HPCG result is VALID with a GFLOP/s rating of=" +
         value_text(result.metric("gflops_rating"));
}

std::string result_file_text(const Measurements& found, const Rating& rating, const Result& result,
                             const std::string& standing, const Communicator& comm) {
  const std::vector<TimerSummary> timers = summarize_timers(comm);
  Lines lines;
  add_problem(lines, found);
  add_memory(lines, found);
  add_tests(lines, found, rating, result);
  add_speeds(lines, found, rating, timers);
  lines.add("Final Summary");
  lines.all += summary_line(result) + '\n';
  if (result.verdict() == Verdict::pass) {
    const double seconds = rating.seconds + rating.sets * found.optimize_seconds / 10;
    lines.keys("Final Summary",
               {{"HPCG 2.4 rating for historical reasons is",
                 rating.work.total() * rating.credit / seconds / 1e9},
                {"Results are valid but execution time (sec) is", rating.seconds},
                {"Official results execution time (sec) must be at least", submission_seconds}});
  }
  lines.keys("Final Summary", {{"Program", "squall-hpcg " + version_text()},
                               {"Digest", digest_text(result.digest)},
                               {"Standing", standing}});
  return lines.all;
}

void prove_result_writable() try {
  prove_text_writable("file", text("squall-hpcg.", device_info().host, '.', getpid()));
} catch (const Error& error) {
  fail("HPCG's result file needs a working folder that can be written, or --result: ",
       error.what());
}

std::string write_result_file(const std::string& path, const std::string& content) {
  std::string name = path.empty() ? claim_name() : path;
  try {
    write_text("result", name, content, text_with(first_lines, "squall-hpcg"));
  } catch (const Error&) {
    if (path.empty()) std::remove(name.c_str());
    throw;
  }
  return name;
}

}  // namespace squall::hpcg
