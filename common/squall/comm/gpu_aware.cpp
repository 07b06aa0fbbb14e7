#include <squall/comm/gpu_aware.hpp>

#include <squall/runtime/device.hpp>

#if __has_include(<mpi-ext.h>) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <array>
#include <cstdlib>

namespace squall {
namespace {

bool mentions(const std::string& text, const char* word) {
  return text.find(word) != std::string::npos;
}

std::string full_library_text() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
  int length = 0;
  check_mpi(MPI_Get_library_version(version.data(), &length), "MPI_Get_library_version");
  return version.data();
}

/// Libraries that derive from MPICH, and are governed by an environment variable.
struct Switch {
  const char* library;
  const char* variable;
  const char* only_backend;
  bool surely_off_if_unset;
};
constexpr std::array switches{Switch{"CRAY MPICH", "MPICH_GPU_SUPPORT_ENABLED", "", true},
                              Switch{"Intel(R) MPI", "I_MPI_OFFLOAD", "sycl", true},
                              Switch{"MVAPICH", "MVP_ENABLE_GPU", "", false},
                              Switch{"MVAPICH", "MV2_USE_CUDA", "cuda", false},
                              Switch{"MVAPICH", "MV2_USE_ROCM", "hip", false}};

std::optional<bool> query_library([[maybe_unused]] const std::string& backend) {
#if defined(MPIX_CUDA_AWARE_SUPPORT)
  if (backend == "cuda") return MPIX_Query_cuda_support() == 1;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT)
  if (backend == "hip") return MPIX_Query_rocm_support() == 1;
#endif
#if defined(MPIX_GPU_SUPPORT_CUDA) && defined(MPIX_GPU_SUPPORT_HIP) && \
    !defined(CRAY_MPICH_VERSION) && !defined(I_MPI_VERSION)
  const int kind = backend == "cuda"  ? MPIX_GPU_SUPPORT_CUDA
                   : backend == "hip" ? MPIX_GPU_SUPPORT_HIP
                                      : MPIX_GPU_SUPPORT_ZE;
  int supported = 0;
  if (MPIX_GPU_query_support(kind, &supported) == MPI_SUCCESS) return supported != 0;
#endif
  return std::nullopt;
}

/// Whether the library takes GPU buffers. It is empty when in doubt.
struct Evidence {
  std::optional<bool> takes_them;
  std::string reason;
};

Evidence detect(const MpiFacts& facts) {
  std::optional<Evidence> switched_off;
  for (const Switch& s : switches) {
    if (!mentions(facts.library, s.library) || !facts.backend.starts_with(s.only_backend)) continue;
    const std::string value = facts.variable(s.variable);
    if (!value.empty() && value != "0") return {true, text(s.variable, " is ", value)};
    if (switched_off && switched_off->takes_them == false) continue;
    switched_off = {std::nullopt, text(s.variable, " is not set to 1")};
    if (value == "0" || s.surely_off_if_unset || facts.query == false)
      switched_off->takes_them = false;
  }
  if (switched_off) return *switched_off;
  if (!facts.query) return {{}, "the MPI library does not say whether it takes GPU buffers"};
  if (!*facts.query) return {false, "the MPI library reports no support for this GPU"};
  if (mentions(facts.library, "Open MPI") && facts.variable("OMPI_MCA_pml") != "ob1")
    return {{}, "Open MPI reports GPU support even if UCX lacks it; --gpu-aware on overrides"};
  return {true, "the MPI library reports support for this GPU"};
}

}  // namespace

HaloChoice judge_mpi(const MpiFacts& facts, GpuAwareMode mode) {
  if (mode == GpuAwareMode::off) return {HaloPath::staged, "--gpu-aware off"};
  if (facts.backend != "cuda" && facts.backend != "hip" && facts.backend != "sycl") {
    return {HaloPath::direct, "the data is in host memory"};
  }
  const auto [takes_them, reason] = detect(facts);
  if (mode == GpuAwareMode::automatic)
    return {takes_them.value_or(false) ? HaloPath::direct : HaloPath::staged, reason};
  require(takes_them.value_or(true), "--gpu-aware on would crash: ", reason);
  return {HaloPath::direct, "--gpu-aware on"};
}

HaloChoice choose_halo_path(const Communicator& comm, GpuAwareMode mode) {
  const auto variable = [](const char* name) -> std::string {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
  };
  HaloChoice mine{};
  comm.all_succeed([&] {
    mine = judge_mpi({backend_name(), full_library_text(), query_library(backend_name()), variable},
                     mode);
  });
  const int first_staged = comm.min(mine.path == HaloPath::staged ? comm.rank() : comm.size());
  if (first_staged == comm.size()) return mine;
  const std::string reason = comm.broadcast(mine.reason, first_staged);
  return {HaloPath::staged,
          first_staged == 0 ? reason : text("on rank ", first_staged, ", ", reason)};
}

std::string mpi_library() {
  const std::string full = full_library_text();
  return full.substr(0, full.find_first_of(",\n"));
}

}  // namespace squall
