#include <squall/app/detail/usage.hpp>

#include <squall/app/report/machine.hpp>

#include <algorithm>

namespace squall {
std::string name_of(const Program& program) { return "squall-" + program.app; }

std::vector<Option> deck_options(const Program& program) {
  std::vector<Option> answer;
  std::vector<Option> others{
      {"report", "FILE.json", "write the report"},
      {"transport", "mpi|nccl", "what carries the halos (mpi)"},
      {"gpu-aware", "auto|on|off", "hand MPI device buffers, or stage through the host (auto)"},
      {"loopback", "", "send a rank's halos and sums as messages even to itself, to time that"},
      {"quiet", "", "print only errors and failed checks"}};
  if (!program.kernels.empty()) {
    answer.push_back({"kernels", "NAME", "the kernel variant, which may round otherwise (tuned)"});
    others.insert(others.begin(), {"output", "FILE.nc", "write the result as NetCDF"});
  }
  return joined({program.options, answer, with_effect(Effect::none, others)});
}

std::vector<Option> command_line_options(const Program& program) {
  std::vector<Option> queries{
      {"describe", "", "print what would run as JSON; --describe=N is for N ranks"},
      {"help", "", "show this text"},
      {"version", "", "show the version"}};
  if (!program.kernels.empty()) queries.push_back({"list-kernels", "", "list the kernel variants"});
  return joined({deck_options(program), with_effect(Effect::none, queries)});
}

std::string answer_query(const Program& program, const Settings::Layer& flags) {
  if (flags.contains("help")) {
    return text("Usage: ", name_of(program), " [DECK] [flags]\n\n", program.summary, "\n\n",
                describe_options(command_line_options(program)), R"(
A deck is a TOML file whose keys are these flags, or the name of one in share/squall/inputs.
A flag overrides the deck. Kokkos's own --kokkos-* flags work too.
Exit codes: 0 passed, 1 could not run or finish, 2 wrong, 5 too slow.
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

}  // namespace squall
