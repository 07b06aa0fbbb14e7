#include <squall/app/report/earlier_report.hpp>

#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <utility>

namespace squall {

void EarlierReport::set_aside(const std::string& path) { kept_ = move_aside(path); }

FileKind kind_of_report(const std::string& app) {
  return text_with("{", text("\n  \"app\": \"", app, '"'));
}

void EarlierReport::replace(const std::string& path, const std::string& app,
                            const std::string& content, Verdict verdict) {
  write_text("report", path, content, kind_of_report(app), kept_);
  if (verdict == Verdict::pass && !kept_.empty())
    drop_earlier(path, std::exchange(kept_, ""), kind_of_report(app));
}

std::string EarlierReport::whereabouts() const {
  return kept_.empty() ? "" : "the earlier report is kept as " + kept_;
}

}  // namespace squall
