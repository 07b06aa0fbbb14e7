#pragma once

// What the mini-app can do with a matrix. Each function is collective, and adds to a result that
// already describes the matrix. It returns this rank's entries of the vector that it has computed.

#include <spmv/matrix.hpp>
#include <spmv/spmv.hpp>

namespace squall::spmv {

/// Times y = A x.
DeviceValues run_product(const DeviceMatrix& matrix, const Config& config, const Context& context,
                         Result& result);

/// Times the solution of A x = b by conjugate gradients.
DeviceValues run_solver(const DeviceMatrix& matrix, const Config& config, const Context& context,
                        Result& result);

/// Prints the format that rank 0 has chosen, and adds it to the result.
void announce_format(const std::string& description, const Config& config, const Context& context,
                     Result& result);

}  // namespace squall::spmv
