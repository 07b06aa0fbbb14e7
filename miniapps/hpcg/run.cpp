#include <hpcg/hpcg.hpp>
#include <hpcg/io/result_file.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/app/report/output.hpp>
#include <squall/app/report/spread.hpp>
#include <squall/math/median.hpp>
#include <squall/runtime/device.hpp>

#include <fmt/format.h>

namespace squall::hpcg {
namespace {

/// Collective. That of all the devices that the ranks use.
double machine_bytes(const Communicator& comm) {
  return comm.sum(same_device(comm).is_root() ? static_cast<double>(total_device_bytes()) : 0);
}

Geometry geometry_of(Request request, double memory, const Communicator& comm) {
  const Point ranks = arrange_ranks(request.ranks, comm.size());
  if (request.memory_share) {
    request.sides.fill(side_to_fill(*request.memory_share * memory / comm.size()));
    require_good_box(request.sides);
  }
  require_memory(comm, text("a box of ", box_text(request.sides), " points"),
                 bytes_needed(request.sides), 0);
  return {request.sides, ranks, point_in(ranks, comm.rank())};
}

/// What a run lacks for a submission, beside the approval of HPCG's authors.
std::string standing_of(const Result& result) {
  if (result.verdict() != Verdict::pass) return "The run has failed a test, so it has no rating.";
  const bool is_long = result.metric("is_long_enough") != 0;
  const bool is_large = result.metric("is_large_enough") != 0;
  const char* const fitness = is_long && is_large ? "long and large enough"
                              : is_long           ? "too small"
                              : is_large          ? "too short"
                                                  : "too short and too small";
  return fmt::format(
      "This result is by HPCG's rules, and is not official. The run is {} for a submission: it has "
      "timed {:.4g} s of {:g}, and fills {:.3g}% of the memory, where {:g}% are needed.",
      fitness, result.metric("timed_seconds"), submission_seconds,
      100 * result.metric("memory_share"), 100 * submission_memory_share);
}

Result result_of(const Config& config, const Measurements& found, const Rating& rating,
                 double memory) {
  const Geometry& g = found.geometry;
  const auto rows = static_cast<double>(g.all_rows());
  const double share = counted_bytes_a_row * rows / memory;
  Result result;
  result.problem = {
      {"nx", g.sides[0]}, {"ny", g.sides[1]}, {"nz", g.sides[2]}, {"kernels", config.kernels}};
  if (!config.inject.empty()) result.problem.emplace_back("injected", config.inject);
  result.checks = checks_of(found, rating);
  result.metrics = {{"gflops_rating", result.verdict() == Verdict::pass ? rating.gflops() : 0},
                    {"iterations", found.iterations},
                    {"needed_iterations", found.needed_iterations},
                    {"reference_residual", found.reference_residual},
                    {"residual", found.set_residuals.front()},
                    {"npx", g.ranks[0]},
                    {"npy", g.ranks[1]},
                    {"npz", g.ranks[2]},
                    {"equations", g.all_rows()},
                    {"nonzeros", found.entries[0]},
                    {"format", found.format},
                    {"flops_a_set", rating.work.total() / rating.sets},
                    {"repeats", std::ssize(found.set_seconds)},
                    {"seconds", rating.seconds / rating.sets},
                    {"timed_seconds", rating.seconds},
                    {"setup_seconds", found.setup_seconds},
                    {"optimize_seconds", found.optimize_seconds},
                    {"flops_per_second", rating.work.total() / rating.seconds},
                    {"bytes_per_second", found.bytes_a_set * rating.sets / rating.seconds},
                    {"bytes_a_row", found.memory_bytes / rows},
                    {"memory_share", share},
                    {"is_long_enough", rating.seconds >= submission_seconds},
                    {"is_large_enough", share >= submission_memory_share}};
  add_spread(result.metrics, found.set_seconds);
  if (found.launches) result.metrics.emplace_back("launches", *found.launches);
  result.digest = found.digest;
  result.work = rows;
  result.working_bytes = found.working_bytes;
  result.traffic = {{Access::reading, found.working_bytes}};
  return result;
}

void write_solution(const std::string& path, const Measurements& found, Result& result,
                    const Communicator& comm) {
  const Geometry& g = found.geometry;
  const std::vector<double> x = to_host(found.solution);
  const Point first = g.point_of(0);
  write_result(comm, path, result, [&](NetcdfFile& file) {
    set_conventions(file, "squall-hpcg", "The solution after one set of iterations");
    set_attributes(file, result.problem);
    file.add_dimension("k", g.whole()[2]);
    file.add_dimension("j", g.whole()[1]);
    file.add_dimension("i", g.whole()[0]);
    file.add_variable<double>("x", {"k", "j", "i"});
    file.set_attribute("x", "long_name", "solution, which tends to 1");
    file.set_attribute("x", "units", "1");
    file.write("x", {{first[2], first[1], first[0]}, {g.sides[2], g.sides[1], g.sides[0]}},
               x.data());
  });
}

}  // namespace

Result run(const Config& config, const Context& context) {
  const Communicator& comm = context.comm;
  const Request request = complete(config.request, comm, context.notes);
  const double memory = machine_bytes(comm);
  const Geometry geometry = geometry_of(request, memory, comm);
  if (config.result_file.empty()) comm.on_root(prove_result_writable);
  context.begin();
  context.console.line(text(box_text(geometry.sides), " points on each of ",
                            box_text(geometry.ranks), " ranks, with ", geometry.all_entries(),
                            " entries in all"));

  Measurements found;
  timed("hpcg", [&] {
    found = measure({geometry, *request.seconds, config.kernels, config.inject}, context);
  });
  const Rating rating(found);
  Result result = result_of(config, found, rating, memory);
  const std::string standing = standing_of(result);
  const std::string content = result_file_text(found, rating, result, standing, comm);
  comm.on_root(
      [&] { context.console.line("wrote " + write_result_file(config.result_file, content)); });
  result.headline = summary_line(result) + '\n' + standing;
  if (!config.output.empty()) write_solution(config.output, found, result, comm);
  return result;
}

}  // namespace squall::hpcg
