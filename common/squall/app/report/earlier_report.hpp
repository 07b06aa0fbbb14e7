#pragma once

#include <squall/app/report/result.hpp>
#include <squall/io/file_kind.hpp>

#include <string>

namespace squall {

/// That of the reports of one program.
FileKind kind_of_report(const std::string& app);

/// The report that an earlier run has left under this run's name. It must not pass for this run's,
/// so it is renamed when the work begins, and is deleted only if this run passes. For rank 0.
class EarlierReport {
public:
  /// `kept` is its other name, if the program has given it one already.
  explicit EarlierReport(std::string kept = "") : kept_(std::move(kept)) {}

  /// Renames the file at `path`, if there is one.
  void set_aside(const std::string& path);

  /// Writes this run's report in its place.
  void replace(const std::string& path, const std::string& app, const std::string& content,
               Verdict verdict);

  /// Where it is, in words that can end a message, or an empty string.
  std::string whereabouts() const;

private:
  std::string kept_;
};

}  // namespace squall
