#include <accept/reports.hpp>

#include <accept/fault.hpp>
#include <accept/watch/watchdog.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/earlier_report.hpp>
#include <squall/app/report/report.hpp>
#include <squall/io/file_lock.hpp>
#include <squall/io/files.hpp>
#include <squall/math/median.hpp>

#include <unistd.h>

#include <iostream>

namespace squall::accept {
namespace {

std::size_t count_failures(const Findings& findings) {
  std::size_t count = 0;
  for (const Failure& failure : findings.failures) count += failure.blame.size();
  return count;
}

/// Puts the time, and the median of each rate, in front of the phases' own metrics.
void add_summary_metrics(Findings& findings, double seconds) {
  Fields summary{{"seconds", seconds}, {"bytes_per_second", 0.0}};
  for (const Rate& rate : findings.rates()) {
    summary.emplace_back(rate.name, median(rate.by_rank));
    if (rate.name == "copy_bytes_per_second") summary[1].second = summary.back().second;
  }
  findings.metrics.insert(findings.metrics.begin(), summary.begin(), summary.end());
}

void set_finished(Findings& findings, const std::string& why_unfinished) {
  Blame blame;
  if (!why_unfinished.empty()) blame.doubts.push_back({why_unfinished});
  findings.set_check("complete", blame, Verdict::incomplete);
  findings.metrics.emplace_back("finished", why_unfinished.empty());
}

void check_injection(Findings& findings, const Injection& injection, bool finished) {
  const std::vector<int> named = findings.suspects(Fault::verdict_for(injection.kind));
  if (std::binary_search(named.begin(), named.end(), injection.rank)) {
    findings.set_check("injection", {});
  } else if (finished) {
    const Doubt unseen{text("no check has found the injected fault ", findings.injection())};
    findings.set_check("injection", {.doubts = {unseen}}, Verdict::incomplete);
  } else {
    findings.skip_check("injection", "the run ended before the fault was found");
  }
}

struct Document {
  std::string key;
  const char* role;
  std::string Config::* path;
  std::function<std::string(const Findings&)> render;
  FileKind kind;
};

std::vector<Document> documents(const Config& config) {
  std::vector<Document> all;
  for (const Writer& writer : writers())
    all.push_back({writer.option.name, writer.role, writer.path, writer.render, writer.kind});
  all.push_back({"report", "report", &Config::report,
                 [&config](const Findings& findings) {
                   const HaloChoice halo{config.halo_path, "it was chosen at start-up"};
                   return report_json("accept", findings.result(), {},
                                      {findings.devices, halo, config.launch, config.loops_back});
                 },
                 kind_of_report("accept")});
  return all;
}

/// The file that a key names, unless it names none, or one that the run must not replace.
std::string replaceable_file(const Settings& settings, const std::string& key) try {
  const std::string path = settings.string(key);
  for (const std::string& other :
       {settings.deck_path(), settings.input_path("contract"), settings.input_path("baseline"),
        settings.string("save-baseline")}) {
    require_distinct({{"other file", other}, {key, path}});
  }
  return path;
} catch (const Error&) {  // The run itself will refuse this.
  return "";
}

/// A report that cannot be replaced, as on a full disk, must still not pass for this run's.
void move_aside_or_warn(const std::string& path) try {
  if (access(path.c_str(), W_OK) != 0) return;
  const std::string kept = move_aside(path);
  if (!kept.empty()) std::cerr << "warning: " + kept_text(path, kept) + '\n';
} catch (const Error& error) {
  std::cerr << text("warning: ", error.what(), '\n');
}

}  // namespace

Reports::Reports(const Config& config, const Communicator& comm, std::vector<std::string> checks)
    : config_(config),
      comm_(comm),
      with_deputy_(comm.split(comm.is_root() || comm.rank() == deputy_of(comm) ? 0 : comm.rank())),
      checks_(std::move(checks)) {}

void Reports::refresh(const Findings& findings, const std::function<bool()>& has_last_word) {
  failures_written_ = count_failures(findings);
  Findings copy = with_deputy_.broadcast(findings);
  comm_.all_succeed([&] {
    const std::scoped_lock lock(mutex_);
    latest_ = std::move(copy);
    if (comm_.is_root()) write(concluded(latest_, why_unfinished_), has_last_word);
  });
}

bool Reports::lack_a_failure_of(const Findings& findings) const {
  return count_failures(findings) != failures_written_;
}

Findings Reports::concluded(Findings findings, const std::string& why_unfinished) const {
  for (const std::string& check : checks_) findings.skip_check(check, "the run did not get so far");
  if (config_.inject) check_injection(findings, *config_.inject, why_unfinished.empty());
  set_finished(findings, why_unfinished);
  add_summary_metrics(findings, watch_.seconds());
  return findings;
}

void Reports::write(const Findings& concluded, const std::function<bool()>& has_last_word) const {
  std::string first_error;
  for (const Document& document : documents(config_)) {
    const std::string& path = config_.*document.path;
    if (path.empty() || (has_last_word && has_last_word())) continue;
    try {
      write_text(document.role, path, document.render(concluded), document.kind);
    } catch (const Error& error) {
      if (first_error.empty()) first_error = error.what();
    }
  }
  require(first_error.empty(), first_error);
}

bool Reports::try_to_write(const Findings& concluded) const try {
  write(concluded);
  return true;
} catch (const Error&) {
  return false;
}

void Reports::expect_stop() {
  const std::scoped_lock lock(mutex_);
  why_unfinished_ = stopped_by_signal;
  try_to_write(concluded(latest_, why_unfinished_));
}

int Reports::give_up(const Blame& blame) {
  mutex_.lock();  // It is never unlocked, since the process is about to end.
  latest_.set_check("watchdog", blame, Verdict::incomplete);
  const std::string why = latest_.checks.back().note;
  const Findings last = concluded(latest_, "the watchdog ended the run");
  std::cerr << text("squall-accept: the run is given up: ", why, '\n');
  if (!try_to_write(last)) std::cerr << "squall-accept: the reports could not all be written\n";
  return static_cast<int>(last.verdict());
}

std::string retire_old_reports(const Settings& settings, const Launch& launch) {
  Config config;
  config.launch = launch;
  Findings findings;
  findings.run = run_fields(launch, {});
  findings.problem = {{"injected", settings.has("inject")}};
  set_finished(findings, "the run did not reach its first check; see its error output");
  std::string kept;
  for (const Document& document : documents(config)) {
    const std::string path = replaceable_file(settings, document.key);
    if (path.empty()) continue;
    try {
      require_writable(document.role, path);
      const FileLock lock(document.role, path);
      if (document.key == "report") kept = keep_as_evidence(path, move_aside(path), launch);
      write_text(document.role, path, document.render(findings), document.kind, kept);
    } catch (const FileLock::Taken&) {  // NOLINT(bugprone-empty-catch): the run will be refused.
    } catch (const Error&) {
      move_aside_or_warn(path);
    }
  }
  return kept;
}

}  // namespace squall::accept
