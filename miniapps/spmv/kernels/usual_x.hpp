#pragma once

#include <spmv/matrix.hpp>

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>

namespace squall::spmv {

struct SetUsualX {
  double* x;
  Interval own;
  KOKKOS_FUNCTION void operator()(Index n) const {
    x[n] = n < own.size ? x_at(own.first + n) : NAN;
  }
};

/// Sets this rank's own entries. The ghosts become NaN, so a product is right only if they arrive.
inline void set_usual_x(const Array<double*>& x, Interval own,
                        const DefaultExec& exec = DefaultExec()) {
  parallel_for(exec, "squall::spmv::usual_x", x.size(), SetUsualX{x.data(), own});
}

}  // namespace squall::spmv
