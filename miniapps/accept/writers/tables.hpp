#pragma once

// The tables of the HTML page, in which names are words and numbers have units.

#include <accept/findings.hpp>

namespace squall::accept {

/// The cells are HTML already.
std::string row(const std::vector<std::string>& cells, const char* tag = "td");

/// A table under a heading, or nothing if it has no rows.
std::string section(const std::string& title, const std::vector<std::string>& columns,
                    const std::string& rows);

/// A list of ten thousand hosts gets a box of its own to scroll in.
std::string cell_of(const Value& value);

/// The value of the quantity that has this name in a report.
std::string amount_cell(const std::string& name, const Value& value);

/// One of the report's lists, with a column for each name that occurs in it.
std::string list_section(const std::string& title, Rows rows);

std::string field_rows(const Fields& fields);

/// A verdict or a result, in its colour.
std::string coloured(const std::string& state);

}  // namespace squall::accept
