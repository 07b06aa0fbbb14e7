#include <squall/simulation/detail/start_date.hpp>

#include <fmt/format.h>

#include <chrono>
#include <ctime>

namespace squall::detail {

std::optional<std::string> parse_date(const std::string& words) {
  if (words.find('-') != 4) return std::nullopt;  // 01-06-20 could be read in three ways.
  for (const char* const form :
       {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"}) {
    std::tm t{};
    const char* const rest = strptime(words.c_str(), form, &t);
    if (rest == nullptr || (*rest != '\0' && rest != std::string_view("Z"))) continue;
    const int year = t.tm_year + 1900;
    if (year < 1 || t.tm_sec > 59 || !(std::chrono::year(year) / (t.tm_mon + 1) / t.tm_mday).ok())
      break;
    return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", year, t.tm_mon + 1, t.tm_mday,
                       t.tm_hour, t.tm_min, t.tm_sec);
  }
  return std::nullopt;
}

}  // namespace squall::detail
