#include <storm/parcels/table.hpp>

#include <atmosphere/table_words.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/io/files.hpp>
#include <squall/math/digest.hpp>

#include <cctype>
#include <cmath>
#include <fstream>
#include <sstream>

namespace squall::storm {
namespace {

constexpr std::int64_t rows_between_offsets = 1 << 14;

/// The lines of a file, from any of them on. One ends in LF, CRLF or CR.
class Lines {
public:
  Lines(const std::string& path, std::int64_t offset) : offset_(offset) {
    require_readable("table of parcels", path);
    file_.open(path, std::ios::in | std::ios::binary);
    file_.pubseekpos(offset);
  }

  std::int64_t offset() const { return offset_; }

  bool next(std::string& line) {
    constexpr std::size_t longest = 10000;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const bool is_first = offset_ == 0;
    line.clear();
    int c = take();
    for (; c != EOF && c != '\n' && c != '\r'; c = take()) {
      require(c != 0, "it is not plain text; save it as UTF-8");
      require(line.size() < longest, "the line has more than ", longest, " characters");
      if (c != '"') line += static_cast<char>(c);
    }
    if (c == '\r' && file_.sgetc() == '\n') take();
    if (is_first && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    return c != EOF || !line.empty();
  }

private:
  int take() {
    ++offset_;
    return file_.sbumpc();
  }

  std::filebuf file_;
  std::int64_t offset_;
};

std::vector<std::string> words_before_comment(const std::string& line) {
  return atmosphere::words_of(atmosphere::without_comment(line));
}

std::array<double, axes> position_in(const std::vector<std::string>& words,
                                     const PositionTable& table, const Problem& p) {
  require(words.size() == axes, "it has ", words.size(), words.size() == 1 ? " column" : " columns",
          ", and must hold x, y and z");
  std::array<double, axes> x{};
  for (int column = 0; column < axes; ++column) {
    const int axis = table.axes[column];
    const char* const name = std::array{"z", "y", "x"}[axis];
    x[axis] =
        table.metres[column] * atmosphere::number_in(words[column], name, -HUGE_VAL, HUGE_VAL, "") +
        0.0;
    require(x[axis] >= 0 && x[axis] <= p.extent(axis), name, " = ", x[axis],
            " m is outside the domain, which reaches from 0 to ", p.extent(axis), " m");
  }
  return x;
}

/// Takes the order and the units of the columns from a line that names x, y and z. Returns the
/// first word that it does not know, or nothing if the line does not name those.
std::optional<std::string> read_names(std::string line, PositionTable& table) {
  std::ranges::replace_if(line, [](unsigned char c) { return std::isalpha(c) == 0; }, ' ');
  std::istringstream words(plain_word(line));
  std::vector<int> order;
  std::vector<double> metres;
  std::string unknown;
  for (std::string word; words >> word;) {
    if (word == "x" || word == "y" || word == "z") {
      order.push_back('z' - word[0]);
      metres.push_back(1);
    } else if (word == "km" && !metres.empty()) {
      metres.back() = 1000;
    } else if (word != "m" && word != "metres" && word != "meters" && unknown.empty()) {
      unknown = word;
    }
  }
  if (!std::ranges::is_permutation(order, table.axes)) return std::nullopt;
  if (unknown.empty()) std::tie(table.axes, table.metres) = std::tie(order, metres);
  return unknown;
}

/// Deals with a line before the first row, and returns false if it is that row.
bool take_heading(const std::string& line, PositionTable& table, const Notes& notes) {
  const std::string content = atmosphere::without_comment(line);
  std::string spaced = content;
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == ';'; }, ' ');
  std::istringstream words(plain_word(spaced));
  bool is_blank = true;
  for (std::string word; words >> word; is_blank = false) {
    if (parse_real(word) || word == "nan" || word == "inf" ||
        std::isdigit(static_cast<unsigned char>(word[0])) != 0)
      return false;
  }
  const std::optional<std::string> unknown = read_names(is_blank ? line : content, table);
  if (is_blank) return true;
  if (!unknown)
    notes.ignored("the heading \"", printable(content, 60), "\" of ", table.path,
                  ", which does not name x, y and z");
  require(!unknown || unknown->empty(), "the heading has \"", printable(unknown.value_or("")),
          "\", but the columns must be just x, y and z, in m or km");
  return true;
}

void scan(PositionTable& table, const Problem& problem, const Notes& notes) {
  Lines lines(table.path, 0);
  std::uint64_t checksum = 0;
  std::int64_t number = 1;
  try {
    std::int64_t offset = 0;
    for (std::string line; lines.next(line); ++number, offset = lines.offset()) {
      if (table.rows == 0 && take_heading(line, table, notes)) continue;
      const std::vector<std::string> words = words_before_comment(line);
      if (words.empty()) continue;
      const std::array<double, axes> x = position_in(words, table, problem);
      for (int axis = 0; axis < axes; ++axis)
        checksum += digest_term(axes * table.rows + axis, x[axis]);
      if (table.rows++ % rows_between_offsets == 0) table.offsets.push_back(offset);
    }
  } catch (const Error& error) {
    fail(table.path, ':', number, ": ", error.what());
  }
  require(table.rows > 0, "the table of parcels ", table.path, " has no position");
  table.checksum = digest_text(checksum);
}

}  // namespace

PositionTable scan_table(const std::string& path, const Problem& problem, const Communicator& comm,
                         const Notes& notes) {
  PositionTable table{path};
  comm.on_root([&] { scan(table, problem, notes); });
  return comm.broadcast(table);
}

std::array<std::vector<double>, axes> read_rows(const PositionTable& table, const Problem& problem,
                                                Interval rows) {
  std::array<std::vector<double>, axes> coordinates;
  if (rows.size == 0) return coordinates;
  Lines lines(table.path, table.offsets.at(rows.first / rows_between_offsets));
  std::int64_t row = rows.first / rows_between_offsets * rows_between_offsets;
  for (std::string line; row < rows.end();) {
    require(lines.next(line), table.path, " has changed while it was read");
    const std::vector<std::string> words = words_before_comment(line);
    if (words.empty() || row++ < rows.first) continue;
    const std::array<double, axes> x = position_in(words, table, problem);
    for (int axis = 0; axis < axes; ++axis) coordinates[axis].push_back(x[axis]);
  }
  return coordinates;
}

}  // namespace squall::storm
