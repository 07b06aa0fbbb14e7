#pragma once

#include <hpcg/problem/matrix.hpp>

namespace squall::hpcg {

/// What a variant builds its system from.
struct Source {
  std::vector<sparse::Level> levels;
  Geometry geometry;
  Communicator comm;
  std::string fault{};  ///< as --inject names it
};

/// The finest matrix and the V-cycle, on the default instance.
struct System {
  std::shared_ptr<sparse::LinearOperator> matrix;
  std::shared_ptr<sparse::Preconditioner> cycle;
  Array<double*> diagonal;  ///< which both use, and which the spectral test replaces
};

System make_reference(Source source);
System make_tuned(Source source);

}  // namespace squall::hpcg
