#include <accept/writers/tables.hpp>

#include <accept/contract/quantities.hpp>
#include <accept/writers/text.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

/// A field of one of the report's lists. A limit has the unit of its row's quantity.
std::string list_cell(const Fields& fields, const std::string& name, const Value& value) {
  if (name == "check" || name == "quantity") return escaped(words_of(value_text(value)));
  return amount_cell(name == "limit" || name == "median" ? text_in(fields, "quantity") : name,
                     value);
}

}  // namespace

std::string row(const std::vector<std::string>& cells, const char* tag) {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return html + "</tr>\n";
}

std::string section(const std::string& title, const std::vector<std::string>& columns,
                    const std::string& rows) {
  if (rows.empty()) return "";
  return fmt::format("<h2>{}</h2>\n<div class=\"rows\"><table><thead>{}</thead>{}</table></div>\n",
                     title, row(columns, "th"), rows);
}

std::string cell_of(const Value& value) {
  const std::string words = escaped(value_text(value));
  return words.size() > 400 ? "<div class=\"long\">" + words + "</div>" : words;
}

std::string amount_cell(const std::string& name, const Value& value) {
  const std::string cell = cell_of(amount_text(quantity_of(name), value));
  return number_of(value) ? "<span class=\"amount\">" + cell + "</span>" : cell;
}

std::string list_section(const std::string& title, Rows rows) {
  constexpr std::size_t most_rows = 500;
  const std::size_t count = rows.size();
  rows.resize(std::min(count, most_rows));
  std::vector<std::string> columns;
  for (const Fields& fields : rows) {
    for (const auto& [name, value] : fields) {
      if (std::count(columns.begin(), columns.end(), name) == 0) columns.push_back(name);
    }
  }
  std::string html;
  for (const Fields& fields : rows) {
    std::vector<std::string> cells(columns.size());
    for (const auto& [name, value] : fields)
      cells[std::find(columns.begin(), columns.end(), name) - columns.begin()] =
          list_cell(fields, name, value);
    html += row(cells);
  }
  for (std::string& column : columns) column = escaped(words_of(column));
  return section(title, columns, html) +
         (count > most_rows
              ? fmt::format("<p>These are {} of {}. The JSON report has them all.</p>\n", most_rows,
                            count)
              : "");
}

std::string field_rows(const Fields& fields) {
  std::string rows;
  for (const auto& [name, value] : fields)
    rows += row({escaped(words_of(name)), amount_cell(name, value)});
  return rows;
}

std::string coloured(const std::string& state) {
  return fmt::format(R"(<span class="{0}">{0}</span>)", state);
}

}  // namespace squall::accept
