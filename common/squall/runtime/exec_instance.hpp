#pragma once

#include <any>

namespace squall {

/// Carries an instance of Kokkos's default execution space, such as a CUDA stream, through code
/// that does not include Kokkos. Code that launches kernels unwraps it with `as<DefaultExec>()`.
class ExecInstance {
public:
  /// The default instance.
  ExecInstance() = default;

  template <class Exec, class = typename Exec::execution_space>
  ExecInstance(const Exec& exec) : held_(exec) {}

  /// The instance. `Exec` must be the type that it was made from.
  template <class Exec> Exec as() const {
    return held_.has_value() ? std::any_cast<Exec>(held_) : Exec();
  }

private:
  std::any held_;
};

}  // namespace squall
