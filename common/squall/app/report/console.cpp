#include <squall/app/report/console.hpp>

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace squall {
namespace {

/// A launcher gives its ranks a terminal of its own even when its output goes to a file.
bool on_terminal() {
  return isatty(STDOUT_FILENO) == 1 && isatty(STDERR_FILENO) == 1 && std::getenv("TERM") != nullptr;
}

std::string duration_text(double seconds) {
  const auto whole = std::llround(std::min(seconds, 1e9));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

void Console::print(const std::string& lines) const {
  if (!prints_) return;
  std::fwrite(lines.data(), 1, lines.size(), stdout);
  std::fflush(stdout);
}

Progress::Progress(const Console& console)
    : console_(console), terminal_(on_terminal()), next_update_(terminal_ ? 0.2 : 5) {}

void Progress::update(double fraction, const std::string& status) {
  const double now = watch_.seconds();
  if (!console_.prints() || now < next_update_ || fraction <= 0) return;
  fraction = std::min(fraction, 1.0);
  const std::string figures = fmt::format("{:3.0f}%  {}, {} left", 100 * fraction, status,
                                          duration_text(now * (1 - fraction) / fraction));
  if (terminal_) {
    console_.print(fmt::format("\r[{:<20}] {}\033[K",
                               std::string(static_cast<std::size_t>(20 * fraction), '#'), figures));
    drawn_ = true;
  } else {
    console_.line(figures);
  }
  next_update_ = now + (terminal_ ? 0.2 : std::clamp(now / 2, 5.0, 300.0));
}

void Progress::clear() {
  if (drawn_) console_.print("\r\033[K");
  drawn_ = false;
}

}  // namespace squall
