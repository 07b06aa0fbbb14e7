#pragma once

namespace squall::detail {

/// The vendor's stream of the default execution-space instance, or null. It is for files that do
/// not include Kokkos.
void* default_stream();

}  // namespace squall::detail
