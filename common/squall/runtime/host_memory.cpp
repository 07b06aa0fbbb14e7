#include <squall/runtime/device.hpp>
#include <squall/runtime/system_files.hpp>

#include <unistd.h>

#include <array>

namespace squall {
namespace {

/// Where one version of Linux's control groups keeps its account of memory.
struct ControlGroups {
  const char* controller;  // as /proc/self/cgroup lists it
  const char* folder;
  const char* limit_file;
  const char* used_key;  // in memory.stat. It leaves out cached files, which give way.
};
constexpr std::array control_groups{
    ControlGroups{"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
    ControlGroups{"", "sys/fs/cgroup", "memory.max", "anon "}};

/// This process's group. The file has lines such as `5:cpu,memory:/slurm/job_7` and `0::/job_7`.
std::filesystem::path own_group(const std::filesystem::path& root, const std::string& controller) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string number, names, path; std::getline(file, number, ':') &&
                                        std::getline(file, names, ':') &&
                                        std::getline(file, path);) {
    if ((',' + names + ',').find(',' + controller + ',') != std::string::npos) return path;
  }
  return "/";
}

}  // namespace

std::size_t available_host_bytes() { return available_host_bytes("/"); }

std::size_t available_host_bytes(const std::string& root) {
  const std::filesystem::path top = root;
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::size_t bytes =
      read_number(top / "proc/meminfo", "MemAvailable").value_or(physical / 1024) * 1024;
  for (const ControlGroups& groups : control_groups) {
    // A scheduler may set its limit on any group above this process.
    for (auto group = own_group(top, groups.controller);; group = group.parent_path()) {
      const auto folder = top / groups.folder / group.relative_path();
      if (const auto limit = read_number(folder / groups.limit_file)) {
        const auto used = read_number(folder / "memory.stat", groups.used_key).value_or(0);
        bytes = std::min(bytes, *limit - std::min(*limit, used));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

}  // namespace squall
