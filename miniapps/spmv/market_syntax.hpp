#pragma once

// The lines of a Matrix Market file. Nothing here knows of files or ranks.

#include <spmv/matrix.hpp>

#include <string_view>

namespace squall::spmv {

class MarketHeader {
public:
  enum class Field : std::uint8_t { real, integer, natural, pattern, complex };
  enum class Symmetry : std::uint8_t { general, symmetric, skew, hermitian };

  /// Takes the next line of the header, and says whether it was the last. Throws for a bad one.
  bool read_line(std::string_view line);

  bool is_array = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t listed = 0;  ///< the entries that the file should list

  MatrixShape shape() const {
    const int parts = field == Field::complex ? 2 : 1;
    return {rows * parts, columns, parts};
  }

private:
  void read_banner(std::string_view line);
  void read_sizes(std::string_view line);

  bool has_banner_ = false;
};

struct ParsedLines {
  std::int64_t lines = 0;   ///< before the bad one, if there is one
  std::int64_t listed = 0;  ///< entry lines
  std::string error;        ///< why the next line is bad
};

/// Appends the entries of whole lines, as the file lists them, until a line is bad or is an entry
/// too many. The entries of an array get their places later, from place_array_entries().
ParsedLines parse_entries(std::string_view lines, const MarketHeader& header, std::int64_t most,
                          std::vector<Entry>& entries);

/// Gives places to `count` listed values of an array, of which the first is number `ordinal`.
void place_array_entries(const MarketHeader& header, std::int64_t ordinal, std::int64_t count,
                         Entry* entries);

/// Appends the entries that the header's symmetry implies.
void add_mirror_images(const MarketHeader& header, std::vector<Entry>& entries);

}  // namespace squall::spmv
