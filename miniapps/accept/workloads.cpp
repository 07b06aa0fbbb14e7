#include <accept/workloads.hpp>

#include <spmv/spmv.hpp>
#include <squaresum/squaresum.hpp>
#include <weather/solver.hpp>
#include <weather/weather.hpp>

#include <squall/app/probe.hpp>
#include <squall/io/netcdf.hpp>
#include <squall/math/digest.hpp>
#include <squall/timer/timer.hpp>

#include <unistd.h>

#include <cstdio>

namespace squall::accept {
namespace {

/// Wind over the collision case, so that every cell changes in every step.
weather::Problem weather_problem(std::int64_t nx, std::int64_t nz, std::uint64_t seed) {
  weather::Problem problem = weather::standard_case("collision");
  problem.nx = nx;
  problem.nz = nz;
  problem.wind = 10 + static_cast<double>(seed % 1000) / 100;
  return problem;
}

Measurement summary(const Result& result, const char* rate) {
  return {result.metric(rate), result.digest, result.verdict() == Verdict::pass};
}

}  // namespace

Plan make_plan(const std::string& level, bool gpu) {
  const double share = level == "quick" ? 0.01 : 0.8;
  const std::string name = level + (gpu ? "-gpu-1" : "-cpu-1");
  // A GPU's quick problems are a CPU's full ones, so the two check each other's digests.
  const int size = (level == "quick" ? 0 : 1) + (gpu ? 1 : 0);
  if (size == 0)
    return {name,
            512,
            100,
            1 << 23,
            "stencil27:48",
            10,
            0x1p27,
            share,
            {0x4aef1a8edf5e585e, 0xcbf5c0d339b2fea4, 0xf500ddb163fdf68a}};
  if (size == 1)
    return {name,    2048,           400,
            1 << 26, "stencil27:80", gpu ? 200 : 50,
            0x1p30,  share,          {0x6a9d34716ecd9c9c, 0x845c481944af0d3d, 0xa378141de95fdd65}};
  return {name,
          4096,
          4000,
          1 << 28,
          "stencil27:128",
          2000,
          0x1p32,
          share,
          {0x642b02e54d2a17a4, 0xa96384958a79adac, 0xf20ba75fd7c201dc}};
}

Measurement measure(const Plan& plan, Metric workload, std::uint64_t seed, const Communicator& comm,
                    HaloPath path) {
  const RunOptions options{"tuned", "", path, true};
  if (workload == weather_rate) {
    weather::Config config;
    static_cast<RunOptions&>(config) = options;
    config.problem = weather_problem(plan.nx, plan.nx / 2, seed);
    config.steps = plan.steps;
    return summary(weather::run(config, comm), "cell_steps_per_second");
  }
  if (workload == squaresum_rate) {
    return summary(
        squaresum::run({options, plan.terms, "random", seed, "", "", plan.repeats}, comm),
        "bytes_per_second");
  }
  if (workload == spmv_rate)
    return summary(spmv::run({options, "", plan.matrix, seed, plan.repeats}, comm),
                   "flops_per_second");
  return {copy_bandwidth(plan.copy_bytes)};
}

Coupled run_coupled(const Communicator& comm, HaloPath path) {
  using namespace weather;
  constexpr std::int64_t steps = 40;
  // Blocks that are wider than high make the decomposition cut across x alone.
  const Problem single = weather_problem(256, 64, 0);
  Problem joined = single;
  joined.nx *= comm.size();
  joined.length *= comm.size();
  Solver own(single, "tuned", Communicator(MPI_COMM_SELF), path);
  Solver all(joined, "tuned", comm, path);
  require(all.block().z.parts == 1, "the coupled run expects one row of blocks");
  const Interval rows{0, single.nz};
  for (int v = 0; v < variables; ++v)
    all.set_rows(Variable(v), rows, own.get_rows(Variable(v), Form::conserved, rows));

  own.advance(0, 2 * steps, single.dt());
  comm.barrier();
  timer_start("coupled steps");
  all.advance(0, 2 * steps, joined.dt());
  timer_stop("coupled steps");
  Coupled result{static_cast<double>(joined.nx * joined.nz * steps) /
                     comm.max(timer_get_last_duration("coupled steps")),
                 true};
  for (int v = 0; v < variables; ++v) {
    result.agrees = result.agrees && all.get_rows(Variable(v), Form::conserved, rows) ==
                                         own.get_rows(Variable(v), Form::conserved, rows);
  }
  return result;
}

Storage test_storage(const Communicator& comm, std::int64_t words) {
  const auto block_of = [&](int rank) {
    std::vector<std::uint64_t> block(words);
    for (std::int64_t n = 0; n < words; ++n) block[n] = digest_bits(n, rank);
    return block;
  };
  const std::string path = comm.broadcast(text("squall-accept-", getpid(), ".nc"));
  const double bytes = 8 * static_cast<double>(words) * comm.size();
  std::vector<std::uint64_t> block = block_of(comm.rank());
  Storage result{};
  const auto remove = [&](const char* name) {
    if (comm.is_root()) std::remove(name);
  };
  const std::unique_ptr<const char, decltype(remove)> scratch(path.c_str(), remove);

  comm.barrier();
  const Stopwatch writing;
  NetcdfFile out(comm, path, NetcdfFile::Mode::create);
  out.add_dimension("rank", comm.size());
  out.add_dimension("word", words);
  out.add_variable<std::uint64_t>("pattern", {"rank", "word"});
  out.write("pattern", {{comm.rank(), 0}, {1, words}}, block.data());
  out.sync();
  out.close();
  result.write_rate = bytes / writing.seconds();

  // The rank half-way round is as a rule on another host, whose cache cannot supply the block.
  const int other = (comm.rank() + comm.size() / 2) % comm.size();
  const Stopwatch reading;
  NetcdfFile(comm, path, NetcdfFile::Mode::read)
      .read("pattern", {{other, 0}, {1, words}}, block.data());
  result.read_rate = bytes / reading.seconds();
  result.intact = block == block_of(other);
  return result;
}

}  // namespace squall::accept
