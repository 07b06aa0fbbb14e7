#include <accept/workloads/lone_process.hpp>

#include <squall/io/files.hpp>
#include <squall/io/scratch_folder.hpp>
#include <squall/runtime/device.hpp>
#include <squall/runtime/host_threads.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include <algorithm>
#include <array>
#include <thread>

namespace squall::accept {
namespace {

std::vector<std::string> split_into_words(const std::string& command) {
  wordexp_t split{};
  require(wordexp(command.c_str(), &split, WRDE_NOCMD | WRDE_UNDEF) == 0,
          "it must be one program and its arguments, with closed quotes and no unset variable");
  std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
  wordfree(&split);
  require(!words.empty(), "it names no program");
  return words;
}

/// With a launcher's variables, the program would try to join this rank's job.
std::vector<std::string> lone_environment(const std::string& folder) {
  constexpr std::array dropped{
      "OMPI_",  "PMIX_",  "PRTE_", "PMI_",  "MPI_LOCAL",        "MV2_COMM_",
      "HYDRA_", "SLURM_", "PALS_", "FLUX_", "KOKKOS_MAP_DEVICE"};
  std::vector<std::string> variables{"OMPI_MCA_ess_singleton_isolated=1", "OMPI_MCA_pml=ob1",
                                     "OMPI_MCA_btl=self", "OMPI_MCA_orte_tmpdir_base=" + folder};
  if (kokkos_is_running()) {
    variables.push_back(text("KOKKOS_NUM_THREADS=", device_info().threads));
    if (device_number() >= 0) variables.push_back(text("KOKKOS_DEVICE_ID=", device_number()));
  }
  const std::vector<std::string> own = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    if (std::ranges::none_of(dropped, [&](const char* start) { return name.starts_with(start); }) &&
        std::ranges::none_of(own, [&](const std::string& set) { return set.starts_with(name); }))
      variables.emplace_back(variable);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

int run_to_end(std::vector<std::string> words, const std::string& folder) {
  std::vector<std::string> variables = lone_environment(folder);
  const std::vector<int> cores = kokkos_is_running() ? device_info().cores : std::vector<int>();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, text(folder, '/', stream).c_str(),
                                     O_WRONLY | O_CREAT, 0600);
  }
  pid_t child = 0;
  int error = 0;
  std::thread([&] {
    run_this_thread_on(cores);
    error = posix_spawnp(&child, words[0].c_str(), &files, nullptr, pointers_to(words).data(),
                         pointers_to(variables).data());
  }).join();
  posix_spawn_file_actions_destroy(&files);
  require(error == 0, "cannot start ", printable(words[0]), ": ", std::strerror(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    require(errno == EINTR, "cannot wait for it: ", std::strerror(errno));
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

LoneProcess::LoneProcess(const std::string& command, std::vector<std::string> flags,
                         const std::string& file_flag) {
  constexpr std::size_t most_bytes = 1 << 24;
  const ScratchFolder folder(Communicator::without_mpi(),
                             (std::filesystem::temp_directory_path() / "squall-workload").string());
  const std::string file = folder.path() + "/file";
  if (!file_flag.empty()) flags.insert(flags.end(), {file_flag, file});
  std::vector<std::string> words = split_into_words(command);
  words.insert(words.end(), flags.begin(), flags.end());
  status_ = run_to_end(words, folder.path());
  output_ = read_text("output", text(folder.path(), '/', STDOUT_FILENO), most_bytes);
  errors_ = read_text("output", text(folder.path(), '/', STDERR_FILENO), most_bytes);
  if (std::filesystem::exists(file)) file_ = read_text("report", file, most_bytes);
}

std::string LoneProcess::complaint() const {
  const std::string line = printable(errors_.substr(0, errors_.find('\n')), 400);
  return text("it has ended with the status ", status_, line.empty() ? "" : ": ", line);
}

}  // namespace squall::accept
