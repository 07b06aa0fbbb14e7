// Each rank writes a block of one shared file, reads another rank's block back, and creates empty
// files. A block passes through two hosts, the network and the servers, so a failure here is never
// blamed on a rank.

#include <accept/judging/links.hpp>
#include <accept/phases/phase.hpp>

#include <squall/io/netcdf.hpp>
#include <squall/io/scratch_folder.hpp>
#include <squall/math/digest.hpp>
#include <squall/math/median.hpp>

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cstring>

namespace squall::accept {
namespace {

/// Has the file system store what this host holds of a file or folder, and drops the host's copy.
void flush_and_forget(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  require(file >= 0, "cannot open ", path, ": ", std::strerror(errno));
  // Some file systems cannot flush a folder, and say EINVAL.
  const int error = fsync(file) == 0 || errno == EINVAL ? 0 : errno;
  posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  close(file);
  require(error == 0, "cannot flush ", path, ": ", std::strerror(error));
}

bool work_folder_is_memory() {
  struct statfs system{};
  return statfs(".", &system) == 0 &&
         (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

class StorageTest {
public:
  StorageTest(const PhaseContext& context, std::string folder)
      : context_(context),
        comm_(context.comm),
        folder_(std::move(folder)),
        words_(std::array{1 << 20, 1 << 22, 1 << 24}[context.plan.size]),
        other_(comm_.broadcast(ranks_on_other_hosts(context.findings.devices))[comm_.rank()]) {}

  /// Collective. The medians of three trials.
  Fields measure() {
    const std::string path = folder_ + "/pattern.nc";
    std::vector<double> writing, reading, creating;
    for (int trial = 0; trial < 3; ++trial) {
      context_.begin("storage", /*uses_files=*/true);
      ++seed_;
      writing.push_back(write(path));
      reading.push_back(read(path));
      context_.findings.set_if_failed("storage", blame());  // The run may be stopped at any trial.
      creating.push_back(create_files());
      comm_.on_root([&] { std::remove(path.c_str()); });
    }
    const double bytes = 8 * static_cast<double>(words_) * comm_.size();
    return {{"write_bytes_per_second", bytes / median(writing)},
            {"read_bytes_per_second", bytes / median(reading)},
            {"files_created_per_second",
             static_cast<double>(files_each()) * comm_.size() / median(creating)}};
  }

  /// Collective.
  Blame blame() const {
    const Found readers = context_.gather_suspects(wrong_, text(other_));
    if (readers.empty()) return {};
    return {
        .doubts = {{text("the file system has returned other data than was written for ",
                         readers.size(), " of ", comm_.size(), " blocks; the first went from rank ",
                         readers[0].second, " to rank ", readers[0].first)}}};
  }

private:
  int files_each() const { return std::clamp((1 << 16) / comm_.size(), 4, 128); }

  std::vector<std::uint64_t> block_of(int rank) const {
    std::vector<std::uint64_t> block(words_);
    const std::uint64_t seed = digest_bits(rank, seed_);
    for (std::int64_t n = 0; n < words_; ++n) block[n] = digest_bits(n, seed);
    return block;
  }

  double seconds_of(const std::function<void()>& work) const {
    comm_.barrier();
    const Stopwatch watch;
    work();
    return comm_.max(watch.seconds());
  }

  double write(const std::string& path) const {
    const std::vector<std::uint64_t> block = block_of(comm_.rank());
    return seconds_of([&] {
      NetcdfFile out(comm_, path, NetcdfFile::Mode::create);
      out.trust_writes();
      out.add_dimension("rank", comm_.size());
      out.add_dimension("word", words_);
      out.add_variable<std::uint64_t>("pattern", {"rank", "word"});
      out.write("pattern", {{comm_.rank(), 0}, {1, words_}}, block.data());
      out.close();
      comm_.all_succeed([&] { flush_and_forget(path); });
    });
  }

  /// Each rank opens the file by itself. In a collective read, MPI may have every host fetch the
  /// part that it has just written, and pass that on.
  double read(const std::string& path) {
    std::vector<std::uint64_t> block(words_);
    std::optional<NetcdfFile> in;
    comm_.all_succeed([&] {
      in.emplace(Communicator(MPI_COMM_SELF), path, NetcdfFile::Mode::read).require_whole();
    });
    const double seconds = seconds_of([&] {
      comm_.all_succeed([&] {
        if (in) in->read("pattern", {{other_, 0}, {1, words_}}, block.data());
      });
    });
    wrong_ = wrong_ || block != block_of(other_);
    return seconds;
  }

  double create_files() const {
    const auto name = [&](int n) { return text(folder_, '/', comm_.rank(), '-', n); };
    const auto create = [&] {
      for (int n = 0; n < files_each(); ++n) {
        const int file = open(name(n).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        require(file >= 0 && close(file) == 0, "cannot create ", name(n), ": ",
                std::strerror(errno));
      }
      flush_and_forget(folder_);
    };
    const double seconds = seconds_of([&] { comm_.all_succeed(create); });
    for (int n = 0; n < files_each(); ++n) std::remove(name(n).c_str());
    return seconds;
  }

  const PhaseContext& context_;
  const Communicator& comm_;
  std::string folder_;
  std::int64_t words_;
  int other_;  // whose block this rank reads
  std::uint64_t seed_ = 0;
  bool wrong_ = false;
};

}  // namespace

void run_storage(const PhaseContext& context) {
  const ScopedTimer timer("storage");
  context.console.line("parallel write and read-back");
  context.begin("storage", /*uses_files=*/true);
  const Communicator& comm = context.comm;
  Findings& findings = context.findings;
  try {
    const ScratchFolder folder(comm, "squall-accept");
    StorageTest test(context, folder.path());
    if (comm.any(work_folder_is_memory())) {
      test.measure();
      findings.skip_check("storage_speed", "the work folder is in memory");
    } else {
      context.measure_to_limits("storage", [&] { return test.measure(); }, /*uses_files=*/true);
    }
    findings.set_check("storage", test.blame());
  } catch (const SharedError& error) {
    if (findings.find_check("storage") != nullptr) return;  // It has already been found wrong.
    const Doubt refusal{text("the file system has refused the test: ", error.what())};
    findings.set_check("storage", {.doubts = {refusal}}, Verdict::incomplete);
  }
}

}  // namespace squall::accept
