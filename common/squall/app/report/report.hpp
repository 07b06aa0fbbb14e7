#pragma once

#include <squall/app/description.hpp>
#include <squall/app/report/machine.hpp>
#include <squall/app/report/result.hpp>
#include <squall/comm/timer_summary.hpp>

#include <string>
#include <vector>

namespace squall {

/// The JSON report of a run, as docs/reports.md describes it. For rank 0.
std::string report_json(const std::string& app, const Result& result,
                        const std::vector<TimerSummary>& timers, const Machine& machine,
                        const std::string& figure_of_merit = "", const Scaling& scaling = {});

/// The text with U+FFFD in place of whatever is not valid UTF-8.
std::string valid_utf8(const std::string& words);

/// What runs where, in two lines. For rank 0.
std::string machine_text(const Machine& machine);

/// One line for a check.
std::string check_text(const Check& check);

/// The checks and the metrics, for a terminal.
std::string result_text(const Result& result);

}  // namespace squall
