#include <squall/comm/detail/launcher.hpp>

#include <squall/comm/gpu_aware.hpp>

#include <cstdlib>

namespace squall {
namespace {

struct Setting {
  const char* name;
  long long value;
};

/// Launchers run inside each other, as mpiexec does in a Slurm job, so the innermost is named
/// first.
std::optional<Setting> first_set(std::initializer_list<const char*> names) {
  for (const char* const name : names) {
    if (const char* const value = std::getenv(name))
      return Setting{name, std::strtoll(value, nullptr, 10)};
  }
  return std::nullopt;
}

std::optional<int> first_number(std::initializer_list<const char*> names) {
  const std::optional<Setting> setting = first_set(names);
  return setting ? std::optional(static_cast<int>(setting->value)) : std::nullopt;
}

/// A batch script and an interactive shell also see SLURM_NTASKS, but are not among those tasks.
bool is_task_of_srun() {
  constexpr long long first_special_step = 0xfffffff0;
  if (first_set({"SLURM_PTY_PORT"})) return false;
  if (const auto step = first_set({"SLURM_STEP_ID", "SLURM_STEPID"}))
    return step->value >= 0 && step->value < first_special_step;
  return first_set({"SLURM_STEP_NUM_TASKS"}) || first_number({"SLURM_PROCID"}) > 0;
}

std::optional<Setting> processes_started() {
  const auto count = first_set({"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE",
                                "PALS_LOCAL_SIZE", "FLUX_JOB_SIZE"});
  return count || !is_task_of_srun() ? count : first_set({"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"});
}

}  // namespace

std::optional<int> launcher_rank() {
  return first_number({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID",
                       "FLUX_TASK_RANK", "SLURM_PROCID"});
}

std::optional<int> launcher_local_rank() {
  return first_number({"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                       "PMI_LOCAL_RANK", "PALS_LOCAL_RANKID", "SLURM_LOCALID"});
}

std::string launcher_mismatch(int world_size) {
  const std::optional<Setting> started = processes_started();
  if (world_size > 1 || !started || started->value < 2 || first_number({"SQUALL_INDEPENDENT"}) == 1)
    return "";
  return text("the launcher does not match this program's MPI library (", mpi_library(),
              "): ", started->name, " is ", started->value,
              ", but each process is alone in its world. Use that library's mpiexec, or choose "
              "its protocol with srun --mpi. Set SQUALL_INDEPENDENT=1 if you want separate copies");
}

}  // namespace squall
