#include <atmosphere/table_words.hpp>

#include <squall/app/cli/settings.hpp>

#include <algorithm>
#include <string_view>

namespace squall::atmosphere {

std::string without_comment(const std::string& line) {
  const std::size_t start = line.find_first_of("#!");
  if (start == std::string::npos) return line;
  for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})
    require(!std::string_view(line).substr(start).starts_with(error),
            "it has the spreadsheet error ", error, " in place of a number");
  return line.substr(0, start);
}

std::vector<std::string> words_of(const std::string& line) {
  constexpr const char* separators = " \t,;";
  std::vector<std::string> words;
  bool has_bare_comma = false;
  bool has_other_gap = false;
  for (std::size_t end = 0, start = 0;
       (start = line.find_first_not_of(separators, end)) != std::string::npos;) {
    if (!words.empty()) {
      const std::string gap = line.substr(end, start - end);
      has_bare_comma |= gap == "," && std::isdigit(static_cast<unsigned char>(line[start])) != 0;
      has_other_gap |= gap.find(',') == std::string::npos;
      require(std::ranges::count(gap, ',') + std::ranges::count(gap, ';') < 2, "a column is empty");
    }
    end = line.find_first_of(separators, start);
    words.push_back(line.substr(start, end - start));
  }
  require(!has_bare_comma || !has_other_gap,
          "it seems to have decimal commas; write the numbers with points");
  return words;
}

double number_in(std::string word, const char* what, double least, double most, const char* units) {
  const std::string shown = printable(word, 40);
  std::ranges::replace_if(word, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  const std::optional<double> value = parse_real(word);
  if (!value)
    fail(what, " \"", shown, "\" is not a number; a heading or a comment must begin with #");
  require(*value >= least && *value <= most, what, " is ", *value, ", but must be from ", least,
          " to ", most, ' ', units);
  return *value;
}

}  // namespace squall::atmosphere
