#pragma once

// The findings in each of the forms that people and test harnesses read.

#include <accept/findings.hpp>

namespace squall::accept {

/// Each rank's host, cores and device. A large job shows its first ranks.
std::string placement_table(const std::vector<DeviceInfo>& devices);

/// The spread of each metric, and the suspects.
std::string summary_table(const Findings& findings);

std::string junit_xml(const Findings& findings);
std::string metrics_txt(const Findings& findings);
std::string nodecheck_txt(const Findings& findings);
std::string html_page(const Findings& findings);

/// Text as it must stand inside XML or HTML.
std::string escaped(const std::string& words);

/// One metric of all ranks that have it, in rising order.
std::vector<double> sorted_rates(const Findings& findings, std::size_t metric);

}  // namespace squall::accept
