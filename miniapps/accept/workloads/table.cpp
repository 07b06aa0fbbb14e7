#include <accept/workloads/workload.hpp>

namespace squall::accept {

// Each is defined in the file of its name.
Workload weather_workload();
Workload squaresum_workload();
Workload spmv_workload();
Workload copy_workload();

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> table{weather_workload(), squaresum_workload(),
                                           spmv_workload(), copy_workload()};
  return table;
}

}  // namespace squall::accept
