#include <squall/app/report/earlier_report.hpp>

#include <squall/app/detail/json.inl>
#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <utility>

namespace squall {
namespace {

/// The date of a report that is evidence, without its punctuation.
std::optional<std::string> date_of_evidence(const std::string& file, const Launch& launch) try {
  const detail::Json report = detail::Json::parse(std::ifstream(file));
  const detail::Json run = report.value("run", detail::Json::object());
  const bool is_requeued = !launch.job_id.empty() && run.value("job_id", "") == launch.job_id &&
                           !report.at("machine").at("hosts").empty();
  const bool has_failed = report.at("verdict") == "wrong" || report.at("verdict") == "slow" ||
                          !report.value("suspects", detail::Json::array()).empty();
  if (!is_requeued && !has_failed) return std::nullopt;
  std::string date = run.value("date", "undated").substr(0, 20);
  std::erase_if(date, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return date;
} catch (const detail::Json::exception&) {
  return std::nullopt;
}

bool is_lasting(const std::string& kept) {
  return !std::filesystem::path(kept).extension().string().starts_with(".earlier");
}

}  // namespace

std::string keep_as_evidence(const std::string& path, const std::string& kept,
                             const Launch& launch) {
  namespace fs = std::filesystem;
  const std::optional<std::string> date = date_of_evidence(kept, launch);
  if (!date) return kept;
  fs::path stem = fs::path(kept).replace_extension().replace_extension();
  stem.replace_filename(stem.filename().string().substr(0, 220));
  std::error_code error;
  std::string lasting = text(stem.string(), '.', *date, ".json");
  for (int number = 2; fs::exists(fs::symlink_status(lasting, error)); ++number)
    lasting = text(stem.string(), '.', *date, '-', number, ".json");
  fs::rename(kept, lasting, error);
  require(!error, "cannot rename ", kept, " to ", lasting, ": ", error.message());
  std::cerr << "warning: " + kept_text(path, lasting) + ", since it is evidence\n";
  return lasting;
}

void EarlierReport::set_aside(const std::string& path, const Launch* launch) {
  kept_ = move_aside(path);
  if (launch != nullptr) kept_ = keep_as_evidence(path, kept_, *launch);
}

FileKind kind_of_report(const std::string& app) {
  return text_with("{", text("\n  \"app\": \"", app, '"'));
}

void EarlierReport::replace(const std::string& path, const std::string& app,
                            const std::string& content, Verdict verdict) {
  write_text("report", path, content, kind_of_report(app), kept_);
  if (verdict == Verdict::pass && !kept_.empty() && !is_lasting(kept_))
    drop_earlier(path, std::exchange(kept_, ""), kind_of_report(app));
}

std::string EarlierReport::whereabouts() const {
  return kept_.empty() ? "" : "the earlier report is kept as " + kept_;
}

}  // namespace squall
