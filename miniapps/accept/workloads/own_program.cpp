#include <accept/workloads/lone_process.hpp>
#include <accept/workloads/workload.hpp>

#include <squall/simulation/identity.hpp>

#include <nlohmann/json.hpp>

namespace squall::accept {
namespace {

using Json = nlohmann::json;

/// Calls `read()`, and names the command in any error.
template <class Read> auto for_command(const std::string& command, const Read& read) try {
  return read();
} catch (const Json::exception&) {
  fail("--workload \"", printable(command),
       "\" does not answer as a program on Squall's library does");
} catch (const Error& error) {
  fail("--workload \"", printable(command), "\": ", error.what());
}

OwnProgram describe(const std::string& command) {
  const LoneProcess process(command, {"--describe"});
  require(process.status() == 0, process.complaint());
  const Json answer = Json::parse(process.output());
  for (const auto& [flag, path] : answer.at("writes").items())
    fail("all the ranks would write one file; leave out --", flag);
  const auto figure = answer.at("figure_of_merit").get<std::string>();
  require(figure.ends_with("_per_second"), "the program has no rate as its figure of merit");
  auto app = answer.at("program").get<std::string>();
  if (app.starts_with("squall-")) app.erase(0, app.find('-') + 1);
  return {command, text(app, '_', checksum_of(answer.at("settings").dump()).substr(0, 4)), figure};
}

class ProgramTask : public Task {
public:
  explicit ProgramTask(OwnProgram program) : program_(std::move(program)) {}

  std::string description() const override { return program_.command; }

  void run() override {
    for_command(program_.command, [&] {
      const LoneProcess process(program_.command, {"--quiet"}, "--report");
      const auto verdict = static_cast<Verdict>(process.status());
      require(verdict == Verdict::pass || verdict == Verdict::wrong, process.complaint());
      const Json report = Json::parse(process.file());
      is_right_ = verdict == Verdict::pass;
      digest_ = parse_digest(report.at("digest").get<std::string>()).value_or(0);
      rate_ = is_right_ ? report.at("metrics").at(program_.figure_of_merit).get<double>() : 0;
    });
  }

  std::uint64_t take_digest() override { return digest_; }
  std::vector<Check> verify() override { return {Check::at_most("own", is_right_ ? 0 : 1, 0)}; }
  Work work() const override { return {.amount = rate_, .seconds = 1}; }

private:
  OwnProgram program_;
  bool is_right_ = false;
  std::uint64_t digest_ = 0;
  double rate_ = 0;
};

}  // namespace

std::vector<OwnProgram> describe_programs(const std::vector<std::string>& commands) {
  std::vector<OwnProgram> programs;
  for (const std::string& command : commands) {
    const OwnProgram program = for_command(command, [&] { return describe(command); });
    require(std::ranges::count(programs, program.name, &OwnProgram::name) == 0, "--workload \"",
            printable(command), "\" is given twice");
    programs.push_back(program);
  }
  return programs;
}

/// Its start would leave the device idle again and again, so it stays out of the soak.
Workload own_workload(const OwnProgram& program) {
  const auto make = [program](const Plan& /*plan*/, Use /*use*/, const Communicator& /*comm*/) {
    return std::make_unique<ProgramTask>(program);
  };
  return with_task({.name = program.name,
                    .rate_name = text(program.name, '_', program.figure_of_merit),
                    .digests = std::nullopt,
                    .floor = &Floors::memory},
                   {.make = make, .joins_soak = false});
}

}  // namespace squall::accept
