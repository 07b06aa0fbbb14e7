#include <squall/app/usage.hpp>

#include <squall/app/report/machine.hpp>

#include <algorithm>

namespace squall {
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
