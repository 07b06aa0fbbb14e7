#pragma once

#include <hpcg/problem/request.hpp>

#include <squall/app/program.hpp>

/// Conjugate gradients with a multigrid preconditioner, by the rules of the HPCG benchmark.
namespace squall::hpcg {

struct Config : RunOptions {
  Request request;
  std::string result_file;  ///< by default HPCG's own name, with the date and the time
  std::string inject;       ///< a fault of the smoother, or empty
};

/// Collective.
Result run(const Config& config, const Context& context);

Program program();

/// A command may begin as HPCG's do, with bare extents and a time, or with its input file. This
/// gives those words the names of their flags.
std::vector<std::string> with_flag_names(std::vector<std::string> command);

}  // namespace squall::hpcg
