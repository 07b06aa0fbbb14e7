#pragma once

#include <accept/findings.hpp>

#include <squall/comm/gpu_aware.hpp>

namespace squall::accept {

inline constexpr std::array<const char*, workloads> workload_names{"weather", "squaresum", "spmv",
                                                                   "copy"};

/// The problems of one level on one kind of hardware.
struct Plan {
  std::string name;  ///< a baseline must be of the same plan
  std::int64_t nx;
  std::int64_t steps;
  std::int64_t terms;
  const char* matrix;
  std::int64_t repeats;  ///< of a sum or a product, in one run
  double copy_bytes;
  double memory_share;
  std::array<std::uint64_t, 3> digests;  ///< of the three mini-apps with seed 0
};

Plan make_plan(const std::string& level, bool gpu);

struct Measurement {
  double rate = 0;
  std::uint64_t digest = 0;
  bool sound = true;  ///< the mini-app's own checks passed
};

/// Collective. Runs a workload on all of `comm`. The seed changes its data.
Measurement measure(const Plan& plan, Metric workload, std::uint64_t seed, const Communicator& comm,
                    HaloPath path);

/// Collective. A weather run whose grid grows with the ranks, but whose answer is still known: it
/// repeats a small problem side by side, once for each rank, with halos between the copies.
struct Coupled {
  double rate;
  bool agrees;  ///< this rank's copy ended as a run on its own does
};
Coupled run_coupled(const Communicator& comm, HaloPath path);

/// Collective. Writes a block for each rank to one file, and reads another rank's block back.
struct Storage {
  double write_rate;
  double read_rate;
  bool intact;
};
Storage test_storage(const Communicator& comm, std::int64_t words);

}  // namespace squall::accept
