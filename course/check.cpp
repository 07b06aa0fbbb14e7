// Checks the course's exercises. It is built once with exercises/ on the include path, and once
// with solutions/.

#include <1_reduction.hpp>
#include <2_layouts.hpp>
#include <3_pool.hpp>
#include <4_fences.hpp>
#include <5_roofline.hpp>
#include <6_fusion.hpp>
#include <7_rows.hpp>
#include <8_halos.hpp>
#include <9_sums.hpp>

#include <support/tool_log.hpp>

#include <iostream>
#include <numeric>

namespace squall::lesson {

// Each check returns what is wrong, or an empty string.

std::string check_reduction() {
  const double found = largest_magnitude(to_device("values", std::vector{3.0, -7.0, 5.0}));
  return found == 7 ? "" : text("for 3, -7 and 5 it gives ", found, ", not 7");
}

std::string check_layouts() {
  const Array_F<int**> a("a", 5, 3);
  number_in_loop_order(a);
  std::vector<int> along_memory(15);
  std::iota(along_memory.begin(), along_memory.end(), 0);
  return to_vector(a) == along_memory ? ""
                                      : "consecutive iterations do not touch consecutive memory";
}

std::string check_pool() {
  const std::size_t before = pool_stats().live_blocks;
  std::size_t most = 0;
  int uses = 0;
  with_temporaries(8, [&](const Array<double*>&) {
    most = std::max(most, pool_stats().live_blocks - before);
    ++uses;
  });
  return most == 1 && uses == 8 ? ""
                                : text(most, " temporaries were alive at once, in ", uses, " uses");
}

std::string check_fences() {
  static std::string order;
  Kokkos::Tools::Experimental::set_begin_fence_callback(
      [](const char*, std::uint32_t, std::uint64_t*) { order += "fence "; });
  seconds_of([] { order += "work "; });
  Kokkos::Tools::Experimental::set_begin_fence_callback(nullptr);
  return order.find("fence work fence") != std::string::npos
             ? ""
             : "the work needs a fence on each side, but the order was: " + order;
}

std::string check_roofline() {
  return least_seconds(8, 6, 2, 3) == 4 && least_seconds(2, 9, 2, 3) == 3
             ? ""
             : "arithmetic and memory traffic can overlap";
}

std::string check_fusion() {
  const auto in = to_device("in", std::vector{0.0, 1.0, 8.0, 27.0});
  const Array<double*> out("out", 2);
  const test::ToolLog log;
  second_difference(in, out);
  if (test::ToolLog::kernels.size() != 1 || !test::ToolLog::allocations.empty())
    return "it takes more than one kernel, or a temporary";
  return to_vector(out) == std::vector{6.0, 12.0} ? "" : "the differences are wrong";
}

std::string check_rows() {
  const std::vector<Index> starts{0, 60, 90, 120, 130, 140, 150, 160, 170, 180};
  const bool even = first_row(starts, 0, 3) == 0 && first_row(starts, 1, 3) == 1 &&
                    first_row(starts, 2, 3) == 3 && first_row(starts, 3, 3) == 9;
  return even ? "" : "three parts of these rows should have 60 entries each";
}

std::string check_halos() {
  struct Recorder {
    std::string order;
    void start() { order += "start "; }
    void finish() { order += "finish "; }
  } halo;
  step(halo, [&] { halo.order += "interior "; }, [&] { halo.order += "edges"; });
  return halo.order == "start interior finish edges" ? "" : "the order was: " + halo.order;
}

std::string check_sums() {
  std::vector<double> values{-1e16, 1, 1, 1, 1e16};
  do {
    const double sum = steady_sum(to_device("values", values));
    if (sum != 3) return text("one order of -1e16, 1, 1, 1 and 1e16 gives ", sum, ", not 3");
  } while (std::next_permutation(values.begin(), values.end()));
  return "";
}

}  // namespace squall::lesson

int main(int argc, char** argv) try {
  using namespace squall::lesson;
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  const squall::KokkosGuard guard(argc, argv);
  const std::array checks{check_reduction, check_layouts, check_pool,  check_fences, check_roofline,
                          check_fusion,    check_rows,    check_halos, check_sums};
  int tried = 0;
  int unsolved = 0;
  for (std::size_t n = 1; n <= checks.size(); ++n) {
    if (argc > 1 && std::to_string(n) != argv[1]) continue;
    const std::string fault = checks[n - 1]();
    std::cout << "lesson " << n << (fault.empty() ? ": solved" : ": not yet: " + fault) << '\n';
    ++tried;
    unsolved += fault.empty() ? 0 : 1;
  }
  squall::require(tried > 0, "the lessons are numbered 1 to ", checks.size());
  return unsolved == 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
