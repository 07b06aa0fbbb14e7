// Each rank writes a block of one shared file, and reads another rank's block back. A block passes
// through two hosts, the network and the servers, so a failure here is never blamed on a rank.

#include <accept/phases/phase.hpp>

#include <squall/io/netcdf.hpp>
#include <squall/math/digest.hpp>

#include <unistd.h>

#include <cstdio>

namespace squall::accept {
namespace {

Blame write_and_read(const PhaseContext& context, const std::string& path) {
  const Communicator& comm = context.comm;
  const std::int64_t words = std::array{1 << 19, 1 << 22, 1 << 24}[context.plan.size];
  const auto block_of = [&](int rank) {
    std::vector<std::uint64_t> block(words);
    for (std::int64_t n = 0; n < words; ++n) block[n] = digest_bits(n, rank);
    return block;
  };
  const double bytes = 8 * static_cast<double>(words) * comm.size();
  std::vector<std::uint64_t> block = block_of(comm.rank());

  const Stopwatch writing;
  NetcdfFile out(comm, path, NetcdfFile::Mode::create);
  out.trust_writes();
  out.add_dimension("rank", comm.size());
  out.add_dimension("word", words);
  out.add_variable<std::uint64_t>("pattern", {"rank", "word"});
  out.write("pattern", {{comm.rank(), 0}, {1, words}}, block.data());
  out.sync();
  out.close();
  context.findings.metrics.emplace_back("write_bytes_per_second", bytes / writing.seconds());

  // The rank half-way round is as a rule on another host, whose cache cannot supply the block.
  const int other = (comm.rank() + comm.size() / 2) % comm.size();
  const Stopwatch reading;
  NetcdfFile in(comm, path, NetcdfFile::Mode::read);
  in.require_whole();
  in.read("pattern", {{other, 0}, {1, words}}, block.data());
  in.close();
  context.findings.metrics.emplace_back("read_bytes_per_second", bytes / reading.seconds());

  const Found readers = context.gather_suspects(block != block_of(other), text(other));
  if (readers.empty()) return {};
  return {
      .doubts = {{text("the file system has returned other data than was written for ",
                       readers.size(), " of ", comm.size(), " blocks; the first went from rank ",
                       readers[0].second, " to rank ", readers[0].first)}}};
}

}  // namespace

void run_storage(const PhaseContext& context) {
  const ScopedTimer timer("storage");
  context.console.line("parallel write and read-back");
  context.begin("storage", /*uses_files=*/true);
  const std::string path =
      context.comm.broadcast(text("squall-accept-", device_info().host, '-', getpid(), ".nc"));
  try {
    context.findings.set_check("storage", write_and_read(context, path));
  } catch (const SharedError& error) {
    const Doubt refusal{text("the file system has refused the test: ", error.what())};
    context.findings.set_check("storage", {.doubts = {refusal}}, Verdict::incomplete);
  }
  if (context.comm.is_root()) std::remove(path.c_str());
}

}  // namespace squall::accept
