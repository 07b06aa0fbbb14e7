// Each rank writes a block of one shared file, and reads another rank's block back.

#include <accept/phases/phase.hpp>

#include <squall/io/netcdf.hpp>
#include <squall/math/digest.hpp>
#include <squall/timer/timer.hpp>

#include <unistd.h>

#include <cstdio>

namespace squall::accept {

void run_storage(const PhaseContext& context) {
  const ScopedTimer timer("storage");
  const Communicator& comm = context.comm;
  context.console.line("parallel write and read-back");
  context.watchdog.report_progress("storage", /*alone=*/false);

  const std::int64_t words = std::array{1 << 19, 1 << 22, 1 << 24}[context.plan.size];
  const auto block_of = [&](int rank) {
    std::vector<std::uint64_t> block(words);
    for (std::int64_t n = 0; n < words; ++n) block[n] = digest_bits(n, rank);
    return block;
  };
  const std::string path = comm.broadcast(text("squall-accept-", getpid(), ".nc"));
  const double bytes = 8 * static_cast<double>(words) * comm.size();
  std::vector<std::uint64_t> block = block_of(comm.rank());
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
  const double write_rate = bytes / writing.seconds();

  // The rank half-way round is as a rule on another host, whose cache cannot supply the block.
  const int other = (comm.rank() + comm.size() / 2) % comm.size();
  const Stopwatch reading;
  NetcdfFile(comm, path, NetcdfFile::Mode::read)
      .read("pattern", {{other, 0}, {1, words}}, block.data());
  const double read_rate = bytes / reading.seconds();

  Findings& findings = context.findings;
  findings.add_check("storage",
                     context.gather_suspects(block != block_of(other),
                                             "it read back other data than was written"));
  findings.metrics.emplace_back("write_bytes_per_second", write_rate);
  findings.metrics.emplace_back("read_bytes_per_second", read_rate);
}

}  // namespace squall::accept
