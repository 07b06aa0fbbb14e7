#pragma once

#include <string>
#include <vector>

namespace squall::accept {

/// A program that has run to its end as an MPI job of one process, on this rank's device and cores.
class LoneProcess {
public:
  /// Splits `command` into words as a shell does, and adds the `flags`. With a `file_flag`, it also
  /// adds that and the name of a temporary file. Throws if the program cannot be started.
  LoneProcess(const std::string& command, std::vector<std::string> flags,
              const std::string& file_flag = "");

  /// Its exit code, or 128 more than the number of the signal that has ended it.
  int status() const { return status_; }
  const std::string& output() const { return output_; }
  /// What it has written to the temporary file.
  const std::string& file() const { return file_; }
  /// Its status, and the first line of its errors.
  std::string complaint() const;

private:
  int status_ = 0;
  std::string output_;
  std::string errors_;
  std::string file_;
};

}  // namespace squall::accept
