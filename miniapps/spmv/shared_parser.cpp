#include <spmv/shared_parser.hpp>

#include <squall/runtime/host_threads.hpp>

#include <algorithm>

namespace squall::spmv {

ParsedLines SharedParser::parse(std::string_view lines, const MarketHeader& header,
                                std::int64_t most, std::vector<Entry>& entries) {
  shares_.resize(host_threads());
  std::string_view rest = lines;
  for (std::size_t n = 0; n < shares_.size(); ++n) {
    const std::size_t last = rest.find('\n', rest.size() / (shares_.size() - n));
    shares_[n].lines = rest.substr(0, last == std::string_view::npos ? last : last + 1);
    rest.remove_prefix(shares_[n].lines.size());
  }
  const std::size_t before = entries.size();
  for_each_on_host(std::ssize(shares_), [&](std::int64_t n) {
    Share& share = shares_[n];
    share.entries.clear();
    share.parsed = parse_entries(share.lines, header, most, n == 0 ? entries : share.entries);
  });

  ParsedLines all;
  for (const Share& share : shares_) {
    entries.insert(entries.end(), share.entries.begin(), share.entries.end());
    all.lines += share.parsed.lines;
    all.listed += share.parsed.listed;
    if (share.parsed.error.empty() && all.listed <= most) continue;
    entries.resize(before);  // Only a reading from the start finds the first bad line.
    return parse_entries(lines, header, most, entries);
  }
  return all;
}

}  // namespace squall::spmv
