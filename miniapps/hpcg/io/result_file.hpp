#pragma once

#include <hpcg/checks/rating.hpp>

namespace squall::hpcg {

/// Collective. The text of HPCG's result file, on rank 0. It has the reference program's keys.
/// `standing` says whether the run would do for a submission.
std::string result_file_text(const Measurements& found, const Rating& rating, const Result& result,
                             const std::string& standing, const Communicator& comm);

/// The line of it that harnesses look for.
std::string summary_line(const Result& result);

/// Throws unless a file with HPCG's own name could be written in the working folder.
void prove_result_writable();

/// Writes the text to `path`, or else under HPCG's own name, which no earlier file has. Returns the
/// path.
std::string write_result_file(const std::string& path, const std::string& content);

}  // namespace squall::hpcg
