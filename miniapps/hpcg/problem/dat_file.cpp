// HPCG's input file has two lines of any text, then `nx ny nz`, then the seconds, and then perhaps
// `npx npy npz`. Words after the numbers of a line are a comment.

#include <hpcg/problem/request.hpp>

#include <squall/app/cli/settings.hpp>

#include <algorithm>
#include <cctype>
#include <sstream>

namespace squall::hpcg {
namespace {

struct Line {
  std::string origin;
  std::vector<std::string> numbers;  // the words that begin as numbers do, up to the comment
  std::string words;

  [[noreturn]] void reject(const std::string& why) const { fail(origin, ": ", why); }

  void require_numbers(std::size_t count, const char* what) const {
    if (numbers.size() != count)
      reject(text("this line must give ", what, ", but it is \"", printable(words, 60), '"'));
  }

  Point triple(const char* what, std::int64_t least, std::int64_t most) const {
    require_numbers(3, what);
    Point values{};
    for (int d = 0; d < 3; ++d) {
      values[d] = parse_integer(numbers[d]).value_or(-1);
      if (values[d] < least || values[d] > most)
        reject(text('"', printable(numbers[d], 60), "\" must be a whole number from ", least,
                    " to ", most));
    }
    return values;
  }
};

Line line_of(std::string words, std::string origin) {
  words.erase(words.find_last_not_of(" \t\r") + 1);
  Line line{std::move(origin), {}, words};
  std::istringstream stream(
      words.substr(0, std::min(words.find_first_of("#!%"), words.find("//"))));
  const auto is_number = [](const std::string& word) {
    const std::size_t first = word.find_first_not_of("+-.");
    return first != std::string::npos && std::isdigit(static_cast<unsigned char>(word[first])) != 0;
  };
  for (std::string word; stream >> word && is_number(word);) line.numbers.push_back(word);
  return line;
}

/// Whether it could be the line of the extents.
bool is_data(const Line& line) {
  return line.numbers.size() == 3 && std::ranges::all_of(line.numbers, [](const std::string& word) {
           return parse_integer(word).has_value();
         });
}

/// The lines after the heading. Blank ones and comments are left out, and so is any text before the
/// first numbers, which lets a heading be longer than two lines.
std::vector<Line> data_lines(const std::string& content, const std::string& path) {
  std::vector<Line> lines;
  std::string in_heading;  // where that has what looks like extents
  std::istringstream stream(content);
  int number = 0;
  for (std::string words; std::getline(stream, words);) {
    Line line = line_of(words, text(path, ':', ++number));
    const std::size_t first = line.words.find_first_not_of(" \t");
    if (number <= 2 && is_data(line) && in_heading.empty()) in_heading = line.origin;
    if (number <= 2 || first == std::string::npos) continue;
    const bool is_comment = line.words.find_first_of("#!%/", first) == first;
    if (!is_comment && !(lines.empty() && line.numbers.empty())) lines.push_back(std::move(line));
  }
  require(lines.size() >= 2 || in_heading.empty(), in_heading,
          ": HPCG ignores the first two lines, so the extents must come after a heading of two");
  require(lines.size() >= 2, path, " ends before ",
          lines.empty() ? "the extents nx ny nz, which belong on its third line"
                        : "the seconds to run, which follow the extents");
  return lines;
}

}  // namespace

Request parse_dat(const std::string& content, const std::string& path) {
  require(content.find('\n') != std::string::npos || content.find('\r') == std::string::npos, path,
          " ends its lines with a carriage return alone; save it with LF or CRLF");
  const std::vector<Line> lines = data_lines(content, path);
  Request request;
  request.sides = lines[0].triple("the three extents nx ny nz", 1, most_side);
  for (const std::int64_t side : request.sides) {
    if (const std::string flaw = flaw_of_side(side); !flaw.empty())
      lines[0].reject(text(side, ' ', flaw));
  }
  lines[1].require_numbers(1, "the seconds to run");
  request.seconds = parse_real(lines[1].numbers[0]).value_or(-1);
  if (*request.seconds < 0 || *request.seconds > most_seconds)
    lines[1].reject(text('"', printable(lines[1].numbers[0], 60), "\" must be a time from 0 to ",
                         most_seconds, " s"));
  if (lines.size() > 2)
    request.ranks = lines[2].triple("the ranks npx npy npz, or be a comment after #", 0, 1'000'000);
  if (lines.size() > 3) lines[3].reject("nothing but comments may follow the line of the ranks");
  return request;
}

}  // namespace squall::hpcg
