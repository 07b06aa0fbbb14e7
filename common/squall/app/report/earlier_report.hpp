#pragma once

#include <squall/app/report/launch.hpp>
#include <squall/app/report/result.hpp>
#include <squall/io/file_kind.hpp>

#include <string>

namespace squall {

/// That of the reports of one program.
FileKind kind_of_report(const std::string& app);

/// An earlier report has been moved from `path` to `kept`. If it tells of a failure, or is of the
/// same job, which has then been requeued, it gets a lasting name with its date, as in
/// job.20270104T101500Z.json. Returns the name that it has now.
std::string keep_as_evidence(const std::string& path, const std::string& kept,
                             const Launch& launch);

/// The report that an earlier run has left under this run's name. It must not pass for this run's,
/// so it is renamed when the work begins, and is deleted only if this run passes and it is no
/// evidence. For rank 0.
class EarlierReport {
public:
  /// `kept` is its other name, if the program has given it one already.
  explicit EarlierReport(std::string kept = "") : kept_(std::move(kept)) {}

  /// Renames the file at `path`, if there is one. With a launch, it may be kept as evidence.
  void set_aside(const std::string& path, const Launch* launch = nullptr);

  /// Writes this run's report in its place.
  void replace(const std::string& path, const std::string& app, const std::string& content,
               Verdict verdict);

  /// Where it is, in words that can end a message, or an empty string.
  std::string whereabouts() const;

private:
  std::string kept_;
};

}  // namespace squall
