#include <squall/app/report/launch.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <string_view>

namespace squall {
namespace {

std::string quoted_for_shell(const std::string& word) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("_./:@%+-=,").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

Launch Launch::now(const std::vector<std::string>& words) {
  Launch launch;
  const std::time_t seconds = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%FT%TZ", gmtime_r(&seconds, &utc));
  launch.date = date.data();
  for (const char* const name : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"}) {
    if (const char* const id = std::getenv(name); id != nullptr && launch.job_id.empty())
      launch.job_id = id;
  }
  for (const std::string& word : words)
    launch.command_line += (launch.command_line.empty() ? "" : " ") + quoted_for_shell(word);
  return launch;
}

}  // namespace squall
