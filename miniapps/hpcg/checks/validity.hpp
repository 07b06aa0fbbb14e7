#pragma once

// The tests that a system must pass before it is timed. Each is collective.

#include <hpcg/solver/measurements.hpp>
#include <hpcg/solver/vectors.hpp>

namespace squall::hpcg {

/// With a diagonal that is a million times too large, the matrix has about ten distinct
/// eigenvalues. Plain CG then needs as many iterations, and the V-cycle is almost its inverse.
Spectral test_spectrum(const System& system, const Vectors& vectors);

/// Compares x . A y with y . A x for two random vectors, and likewise for the V-cycle.
Symmetry test_symmetry(const System& system, const Vectors& vectors);

/// A times a random vector, in the order of the rows.
Array<double*> sample_product(const System& system, const Vectors& vectors);

/// The largest difference between two vectors, on any rank. A NaN counts as infinite.
double distance(const Array<double*>& a, const Array<double*>& b, const Communicator& comm);

/// |b - A x| / |b|, from a new product.
double true_residual(const System& system, const Vectors& vectors, const Array<double*>& b,
                     const Array<double*>& x);

}  // namespace squall::hpcg
