#include <accept/workloads/workload.hpp>

namespace squall::accept {

// These are defined in the other files of this folder.
std::vector<Workload> miniapp_workloads();
Workload own_workload(const OwnProgram& program);
Workload copy_workload();
Workload burn_workload();
Workload burn_single_workload();
Workload product_workload(VendorBlas::Type type);
Workload host_copy_workload();
Workload host_latency_workload();
Workload to_device_workload();
Workload to_host_workload();

std::vector<Workload> workloads(const Plan& plan) {
  std::vector<Workload> table = miniapp_workloads();
  for (const OwnProgram& program : plan.own_programs) table.push_back(own_workload(program));
  table.insert(table.end(), {copy_workload(), burn_workload(), burn_single_workload(),
                             host_copy_workload(), host_latency_workload()});
  for (const VendorBlas::Type type : plan.products) table.push_back(product_workload(type));
  if (plan.gpu) table.insert(table.end(), {to_device_workload(), to_host_workload()});
  return table;
}

}  // namespace squall::accept
