#pragma once

#include <accept/judging/answers.hpp>
#include <accept/judging/floors.hpp>
#include <accept/workloads/own_program.hpp>

#include <squall/app/probe/blas.hpp>
#include <squall/app/program.hpp>
#include <squall/app/task.hpp>

#include <array>

namespace squall::accept {

/// Which problems a run uses. Each workload has three, of sizes 0 to 2.
struct Plan {
  std::string name;  ///< a baseline must be of the same plan
  int size;
  bool gpu;
  std::vector<OwnProgram> own_programs{};
  std::vector<VendorBlas::Type> products{};  ///< those that every rank can make

  /// How often a short kernel is repeated in one run.
  std::int64_t repeats() const { return std::array{10, gpu ? 200 : 50, 2000}[size]; }
};

/// A GPU's quick problems are a CPU's full ones, so the two check each other's digests.
inline Plan make_plan(const std::string& level, bool gpu) {
  return {level + (gpu ? "-gpu-1" : "-cpu-1"), (level == "quick" ? 0 : 1) + (gpu ? 1 : 0), gpu};
}

/// A workload that is set up once, to be repeated throughout a soak.
struct Load {
  double work;  ///< of one repeat, in the unit of the workload's rate
  /// Runs one repeat, and returns a digest of its whole result that the device has computed.
  std::function<std::uint64_t(std::uint64_t seed)> repeat;
  bool uses_seed = false;      ///< if not, every repeat has the same digest
  bool hot = false;            ///< it draws full power, and gets most of the time
  bool checks_itself = false;  ///< a right repeat gives 0 in place of a digest
};

/// What a workload tests. The answers and the speed of each part are checks of their own.
struct Part {
  const char* answers_check;
  const char* speed_check;
  const char* why_absent = "the kernels run in the host's own memory";
};
inline constexpr Part device_part{"answers", "speed"};
inline constexpr Part host_part{"host_answers", "host_speed"};
inline constexpr Part transfer_part{"transfers", "transfer_speed"};
inline constexpr Part matrix_part{
    "matrix_answers", "matrix_speed",
    "some rank has no library for products of matrices; SQUALL_BLAS_LIBRARY can name one"};

/// Something that each rank runs by itself, to be checked and timed.
struct Workload {
  std::string name;
  std::string rate_name;
  /// The known answer for each size. A workload without an answer always gives 0. If it is not
  /// known, the majority of the ranks decides.
  std::optional<std::array<std::uint64_t, 3>> digests{{0, 0, 0}};
  std::function<Measurement(const Plan&, const Context&)> measure{};
  /// It is empty unless the workload takes part in the soak.
  std::function<Load(const Plan&, const Context&)> make_load{};
  const Part* part = &device_part;
  using Floor = double Floors::*;
  Floor floor = &Floors::device;
  /// The report's digest is the sum of those of the mini-apps, and must not change.
  bool in_report_digest = false;
};

/// Those that apply to the plan's hardware.
std::vector<Workload> workloads(const Plan& plan);

/// Collective. The types of matrices that the vendor's library can multiply on every rank.
std::vector<VendorBlas::Type> product_types(const Communicator& comm);

enum class Use : std::uint8_t { screening, soak };

/// How a mini-app's task serves as a workload.
struct TaskUse {
  std::function<std::unique_ptr<Task>(const Plan&, Use, const Communicator&)> make;
  double Work::* counted = &Work::amount;  ///< by the workload's rate
  bool is_short = false;  ///< If so, the screening times many runs, with no preparation between.
  bool joins_soak = true;
};

/// The workload, with its `measure` and its `make_load`.
Workload with_task(Workload workload, const TaskUse& how);

}  // namespace squall::accept
