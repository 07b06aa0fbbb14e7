#pragma once

#include <squall/comm/halo.hpp>
#include <squall/sparse/ghosts.hpp>

namespace squall::sparse {

/// Brings a rank the ghosts of a vector.
class VectorHalo {
public:
  /// Collective, as a HaloExchange is made.
  VectorHalo(const HaloLists& lists, const Communicator& comm, HaloPath path);

  /// How many ghosts arrive.
  Index size() const { return size_; }

  /// Sends what other ranks need of x. Later kernels on `exec` find what has come in `ghosts`.
  void run(const DefaultExec& exec, const double* x, double* ghosts) {
    receive_into(ghosts);
    pack(exec, x);
    exchange_.run(exec);
  }

  /// The same, with the kernels of HaloExchange::overlap().
  template <class Inside, class Rest>
  void overlap(const DefaultExec& exec, const double* x, double* ghosts, const Inside& inside,
               const Rest& rest) {
    receive_into(ghosts);
    exchange_.overlap(exec, [&](const DefaultExec& on) { pack(on, x); }, inside, rest);
  }

private:
  void receive_into(double* ghosts);
  void pack(const DefaultExec& exec, const double* x) const;

  Index size_;
  Array<const int*> sent_;
  Array<double*> outgoing_;
  HaloExchange exchange_;
};

}  // namespace squall::sparse
