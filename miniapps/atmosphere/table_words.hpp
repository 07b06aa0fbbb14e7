#pragma once

// The lines of a table of numbers, as people type or export them.

#include <string>
#include <vector>

namespace squall::atmosphere {

/// A comment starts with # or !. So does a spreadsheet's error, such as #N/A, for which this
/// throws.
std::string without_comment(const std::string& line);

/// Blanks, commas and semicolons part the words. A comma between two digits could also be a decimal
/// one, so it parts them only in a line that has no other separator.
std::vector<std::string> words_of(const std::string& line);

/// Throws unless it is a number in this range. As in Fortran, an exponent may start with D.
double number_in(std::string word, const char* what, double least, double most, const char* units);

}  // namespace squall::atmosphere
