#include <squall/app/usage.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/io/files.hpp>

#include <algorithm>

namespace squall {
namespace {

bool may_be_one_file(const Program& program, const Job& job, const std::string& output,
                     const std::string& input) {
  // A program of release 0.1 cannot say which of its own files it updates in place, so all may be.
  if (!job.takes_context()) {
    return std::count(program.writes.begin(), program.writes.end(), output) > 0 &&
           std::count(program.reads.begin(), program.reads.end(), input) > 0;
  }
  return std::any_of(program.in_place.begin(), program.in_place.end(), [&](const InPlace& pair) {
    return pair.output == output && pair.input == input;
  });
}

}  // namespace

std::string name_of(const Program& program) { return "squall-" + program.app; }

std::vector<Option> deck_options(const Program& program) {
  std::vector<Option> options = program.options;
  if (!program.kernels.empty()) {
    options.push_back({"kernels", "NAME", "the kernel variant (tuned)"});
    options.push_back({"output", "FILE.nc", "write the result as NetCDF"});
  }
  options.push_back({"report", "FILE.json", "write the report"});
  options.push_back(
      {"gpu-aware", "auto|on|off", "hand MPI device buffers, or stage through the host (auto)"});
  options.push_back({"quiet", "", "print only errors and failed checks"});
  return options;
}

std::vector<Option> command_line_options(const Program& program) {
  std::vector<Option> options = deck_options(program);
  if (!program.kernels.empty()) options.push_back({"list-kernels", "", "list the kernel variants"});
  options.push_back({"help", "", "show this text"});
  options.push_back({"version", "", "show the version"});
  return options;
}

std::string answer_query(const Program& program, const Settings::Layer& flags) {
  if (flags.contains("help")) {
    return text("Usage: ", name_of(program), " [DECK] [flags]\n\n", program.summary, "\n\n",
                describe_options(command_line_options(program)), R"(
A deck is a TOML file whose keys are these flags; a flag overrides the deck. Kokkos's own
--kokkos-* flags work too. Exit codes: 0 passed, 1 could not run or finish, 2 wrong, 5 too slow.
)");
  }
  if (flags.contains("version")) return text(name_of(program), ' ', version_text(), '\n');
  if (!flags.contains("list-kernels")) return "";
  std::string lines;
  for (const KernelVariant& variant : program.kernels) {
    std::string name = variant.name;
    name.resize(std::max<std::size_t>(name.size() + 1, 12), ' ');
    lines += name + variant.summary + '\n';
  }
  return lines;
}

void check_files(const Program& program, const Job& job, const Settings& settings) {
  std::vector<std::pair<std::string, std::string>> files{{"deck", settings.deck_path()}};
  for (const std::string& key : program.reads) files.emplace_back(key, settings.input_path(key));
  std::vector<std::string> outputs = program.writes;
  outputs.insert(outputs.end(), {"output", "report"});
  for (const std::string& key : outputs) {
    if (!settings.has(key)) continue;
    const std::string path = settings.string(key);
    require_writable(key, path);
    for (const auto& other : files) {
      if (!may_be_one_file(program, job, key, other.first)) require_distinct({other, {key, path}});
    }
    files.emplace_back(key, path);
  }
}

}  // namespace squall
