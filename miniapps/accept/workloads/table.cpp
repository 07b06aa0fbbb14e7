#include <accept/workloads/workload.hpp>

namespace squall::accept {

// These are defined in the other files of this folder.
Workload weather_workload();
Workload storm_workload();
Workload squaresum_workload();
Workload spmv_workload();
Workload copy_workload();
Workload burn_workload();
Workload burn_single_workload();
Workload host_copy_workload();
Workload host_latency_workload();
Workload to_device_workload();
Workload to_host_workload();

std::vector<Workload> workloads(const Plan& plan) {
  std::vector<Workload> table{
      weather_workload(),     storm_workload(),     squaresum_workload(),
      spmv_workload(),        copy_workload(),      burn_workload(),
      burn_single_workload(), host_copy_workload(), host_latency_workload()};
  if (plan.gpu) table.insert(table.end(), {to_device_workload(), to_host_workload()});
  return table;
}

}  // namespace squall::accept
