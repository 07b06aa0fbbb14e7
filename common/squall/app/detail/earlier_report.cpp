#include <squall/app/detail/earlier_report.hpp>

#include <squall/io/detail/files.hpp>

#include <cstdio>
#include <utility>

namespace squall {

void EarlierReport::set_aside(const std::string& path) { kept_ = move_aside(path); }

void EarlierReport::replace(const std::string& path, const std::string& content, Verdict verdict) {
  write_text("report", path, content, kept_);
  if (verdict == Verdict::pass && !kept_.empty()) std::remove(std::exchange(kept_, "").c_str());
}

std::string EarlierReport::whereabouts() const {
  return kept_.empty() ? "" : "the earlier report is kept as " + kept_;
}

}  // namespace squall
