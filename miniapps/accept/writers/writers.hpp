#pragma once

// The findings in each of the forms that people and test harnesses read.

#include <accept/accept.hpp>
#include <accept/findings.hpp>

#include <squall/io/file_kind.hpp>

namespace squall::accept {

/// Each rank's host, cores and device, for a terminal. A large job shows its first ranks.
std::string placement_table(const std::vector<DeviceInfo>& devices);

/// The spread of each rate, and the suspects, for a terminal.
std::string summary_table(const Findings& findings);

std::string junit_xml(const Findings& findings);
std::string html_page(const Findings& findings);
std::string metrics_txt(const Findings& findings);
std::string nodecheck_txt(const Findings& findings);
bool is_nodecheck_txt(std::string_view head);

/// A file that a run writes if its flag is given.
struct Writer {
  Option option;
  const char* role;  ///< what a message calls the file
  std::string Config::* path;
  std::string (*render)(const Findings&);
  FileKind kind;
};

inline std::vector<Writer> writers() {
  return {{{"junit", "FILE.xml", "write the checks as JUnit XML"},
           "JUnit file",
           &Config::junit,
           junit_xml,
           text_with("<?xml", R"(<testsuite name="squall-accept")")},
          {{"html", "FILE.html", "write a self-contained page"},
           "page",
           &Config::html,
           html_page,
           text_with("<!DOCTYPE html>", "<title>Squall acceptance report")},
          {{"metrics", "FILE", "write the OLCF harness's metrics.txt"},
           "metrics",
           &Config::metrics,
           metrics_txt,
           text_with("", "\nspeed_judged=")},
          {{"nodecheck", "FILE", "write the OLCF harness's nodecheck.txt"},
           "node check",
           &Config::nodecheck,
           nodecheck_txt,
           is_nodecheck_txt}};
}

}  // namespace squall::accept
