#pragma once

#include <squall/app/cli/settings.hpp>
#include <squall/io/netcdf.hpp>

namespace squall {

/// All of a checkpoint but its state.
struct CheckpointHeader {
  std::string identity;  ///< of its problem
  std::int64_t step = 0;
  /// The run's `dt`, the settings of its plan, and what its mini-app had it carry. An
  /// older file may lack any of them.
  Settings run{};
  double dt = 0;  ///< or 0 if the steps vary, or if the file does not say
  std::map<std::string, Attribute> attributes{};
};

/// Collective. Throws if the file is not a checkpoint of this mini-app, or its header is damaged.
CheckpointHeader read_checkpoint_header(const std::string& path, const std::string& app,
                                        const Communicator& comm);

}  // namespace squall
