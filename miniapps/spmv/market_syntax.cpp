#include <spmv/market_syntax.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace squall::spmv {
namespace {

using Field = MarketHeader::Field;
using Symmetry = MarketHeader::Symmetry;

constexpr std::int64_t largest_size = 1'000'000'000'000'000;

std::string quoted(std::string_view word) { return '"' + printable(word, 40) + '"'; }

/// Walks along one line. The methods read numbers in place, which is what makes the reader fast.
class Cursor {
public:
  explicit Cursor(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {
    skip_blanks();
  }

  bool done() const { return at_ == end_; }
  bool is_comment() const { return done() || *at_ == '%'; }

  std::string_view word() {
    const char* const start = at_;
    while (!at_gap(at_)) ++at_;
    const std::string_view found(start, at_);
    skip_blanks();
    return found;
  }

  /// The number of the word among `choices`, in any letter case.
  int choice(const char* what, std::initializer_list<std::string_view> choices) {
    const std::string_view found = word();
    std::string lower(found);
    for (char& letter : lower)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    const auto* const match = std::find(choices.begin(), choices.end(), lower);
    if (match != choices.end()) return static_cast<int>(match - choices.begin());
    std::string all;
    for (const std::string_view choice : choices) all += text(all.empty() ? "" : ", ", choice);
    fail("the ", what, " is ", quoted(found), ", but must be one of ", all);
  }

  std::int64_t whole(const char* what, std::int64_t least, std::int64_t most) {
    const char* const digits = at_ + (!done() && *at_ == '+' ? 1 : 0);
    const char* next = digits;
    std::int64_t value = 0;
    for (; next != end_ && *next >= '0' && *next <= '9' && value <= largest_size; ++next)
      value = value * 10 + (*next - '0');
    if (next == digits || !at_gap(next) || value < least || value > most) {
      require(!done(), "the ", what, " is missing");
      fail("the ", what, " ", quoted(word()), " is not a whole number from ", least, " to ", most);
    }
    at_ = next;
    skip_blanks();
    return value;
  }

  double real(const char* what) {
    double value = 0;
    const auto [next, error] = std::from_chars(at_, end_, value);
    if (error != std::errc{} || !at_gap(next)) return unusual_real(what);
    at_ = next;
    skip_blanks();
    return value;
  }

  void finish() {
    if (!is_comment()) fail("unexpected ", quoted(word()), " at the end of the line");
  }

private:
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }
  bool at_gap(const char* place) const { return place == end_ || is_blank(*place); }
  void skip_blanks() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
  }

  /// A leading plus, Fortran's D exponent, or a magnitude that a double cannot hold.
  double unusual_real(const char* what) {
    require(!done(), "the ", what, " is missing");
    const std::string_view found = word();
    std::string plain(found.starts_with('+') && !found.starts_with("+-") ? found.substr(1) : found);
    std::replace_if(
        plain.begin(), plain.end(), [](char letter) { return letter == 'd' || letter == 'D'; },
        'e');
    double value = 0;
    const auto [next, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (error == std::errc::invalid_argument || next != plain.data() + plain.size())
      fail("the ", what, " ", quoted(found), " is not a number");
    if (error == std::errc{}) return value;
    value = std::strtod(plain.c_str(), nullptr);
    if (std::isinf(value))
      fail("the ", what, " ", quoted(found), " is too large for double precision");
    return value;
  }

  const char* at_;
  const char* end_;
};

void parse_entry(Cursor& cursor, const MarketHeader& header, std::vector<Entry>& entries) {
  const std::int64_t row = header.is_array ? 0 : cursor.whole("row", 1, header.rows) - 1;
  const std::int64_t column = header.is_array ? 0 : cursor.whole("column", 1, header.columns) - 1;
  const double real = header.field == Field::pattern ? 1 : cursor.real("value");
  const double imaginary = header.field == Field::complex ? cursor.real("imaginary part") : 0;
  cursor.finish();
  if (header.field == Field::integer && real != std::floor(real))
    fail("the value ", real, " is not whole, but the field is integer");
  if (header.field == Field::natural && (real != std::floor(real) || real < 0))
    fail("the value ", real, " is not whole or is negative, but the field is unsigned-integer");
  if (header.symmetry == Symmetry::skew && !header.is_array && row == column &&
      (real != 0 || imaginary != 0)) {
    fail("a skew-symmetric matrix has only zeros on its diagonal");
  }
  if (header.field == Field::complex) {
    entries.insert(entries.end(), {{2 * row, column, real}, {2 * row + 1, column, imaginary}});
  } else {
    entries.push_back({row, column, real});
  }
}

}  // namespace

bool MarketHeader::read_line(std::string_view line) {
  if (!has_banner_) {
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (!Cursor(line).done()) read_banner(line);
    return false;
  }
  if (Cursor(line).is_comment()) return false;
  read_sizes(line);
  return true;
}

void MarketHeader::read_banner(std::string_view line) {
  require(!line.starts_with("\xFF\xFE") && !line.starts_with("\xFE\xFF"),
          "the file is in UTF-16; save it as UTF-8");
  require(line.find('\0') == std::string_view::npos,
          "the file is not text, and this build cannot unpack it");
  require(line.find('\r') >= line.find_last_not_of(" \t\r"),
          "the lines end in CR alone; save the file with LF or CRLF");
  Cursor cursor(line);
  cursor.choice("first word", {"%%matrixmarket", "%matrixmarket"});
  cursor.choice("object", {"matrix"});
  is_array = cursor.choice("format", {"coordinate", "array"}) == 1;
  constexpr std::array fields{Field::real,    Field::real,    Field::integer,
                              Field::natural, Field::pattern, Field::complex};
  field = fields[cursor.choice(
      "field", {"real", "double", "integer", "unsigned-integer", "pattern", "complex"})];
  symmetry = static_cast<Symmetry>(
      cursor.choice("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
  cursor.finish();
  require(!is_array || field != Field::pattern, "an array cannot be a pattern");
  has_banner_ = true;
}

void MarketHeader::read_sizes(std::string_view line) {
  Cursor cursor(line);
  rows = cursor.whole("number of rows", 0, largest_size);
  columns = cursor.whole("number of columns", 0, largest_size);
  if (!is_array) listed = cursor.whole("number of entries", 0, largest_size);
  cursor.finish();
  require(symmetry == Symmetry::general || rows == columns,
          "a matrix with a symmetry must be square, but this one is ", rows, " x ", columns);
  if (!is_array) return;
  require(columns == 0 || rows <= largest_size / columns, "an array of ", rows, " x ", columns,
          " is too large");
  listed = symmetry == Symmetry::general
               ? rows * columns
               : rows * (rows + (symmetry == Symmetry::skew ? -1 : 1)) / 2;
}

ParsedLines parse_entries(std::string_view lines, const MarketHeader& header, std::int64_t most,
                          std::vector<Entry>& entries) {
  ParsedLines parsed;
  try {
    for (; !lines.empty(); ++parsed.lines) {
      const std::size_t length = std::min(lines.find('\n'), lines.size());
      Cursor cursor(lines.substr(0, length));
      lines.remove_prefix(std::min(length + 1, lines.size()));
      if (cursor.is_comment()) continue;
      require(parsed.listed < most, "there are more entries than the ", header.listed,
              " that the header declares");
      parse_entry(cursor, header, entries);
      ++parsed.listed;
    }
  } catch (const Error& error) {
    parsed.error = error.what();
  }
  return parsed;
}

void place_array_entries(const MarketHeader& header, std::int64_t ordinal, std::int64_t count,
                         Entry* entries) {
  // Values are listed down each column; with a symmetry, from the diagonal or from just below it.
  const auto top = [&](std::int64_t column) {
    return header.symmetry == Symmetry::general
               ? 0
               : column + (header.symmetry == Symmetry::skew ? 1 : 0);
  };
  const int parts = header.shape().parts;
  std::int64_t column = 0;
  for (std::int64_t n = 0; n < count; ++n, ++ordinal) {
    for (; ordinal >= header.rows - top(column); ++column) ordinal -= header.rows - top(column);
    for (int part = 0; part < parts; ++part, ++entries)
      *entries = {(top(column) + ordinal) * parts + part, column, entries->value};
  }
}

void add_mirror_images(const MarketHeader& header, std::vector<Entry>& entries) {
  if (header.symmetry == Symmetry::general) return;
  const int parts = header.shape().parts;
  const std::size_t listed = entries.size();
  for (std::size_t n = 0; n < listed; ++n) {
    const auto [row, column, value] = entries[n];
    const bool negated = header.symmetry == Symmetry::skew ||
                         (header.symmetry == Symmetry::hermitian && row % parts == 1);
    if (row / parts != column)
      entries.push_back({column * parts + row % parts, row / parts, negated ? -value : value});
  }
}

}  // namespace squall::spmv
