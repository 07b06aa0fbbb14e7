#pragma once

// Particles in files, where they are fields of the grid of their ids.

#include <squall/simulation/simulation.hpp>

namespace squall::detail {

/// The source of one of the set's columns.
DeviceSource source_of_column(ParticleSet& set, int column);

/// What a file of trajectories holds: the positions, the attributes and the samples.
OutputChoice trajectories_of(const ParticleState& particles, bool is_single);

/// Collective. Adds the variable of the ids, and what else CF asks of such a file.
void describe_trajectories(NetcdfFile& file, const ParticleState& particles,
                           const OutputChoice& choice);
void write_ids(NetcdfFile& file, const Grid& by_id);
/// Collective. Throws if another tool has changed the order of the trajectories.
void require_ids(NetcdfFile& file, const std::string& path, const Grid& by_id);

}  // namespace squall::detail
