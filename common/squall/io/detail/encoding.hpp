#pragma once

// What the stored values of a NetCDF variable mean, by the NetCDF and CF conventions.

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace squall {

/// The values are NetCDF's own. Any other is a type that a NetCDF-4 file has defined.
enum class StoredType : int {  // NOLINT(performance-enum-size)
  none,
  int8,
  text,
  int16,
  int32,
  float32,
  float64,
  uint8,
  uint16,
  uint32,
  int64,
  uint64,
};

struct Attribute {
  StoredType type = StoredType::text;
  std::vector<double> numbers{};
  std::string words{};
};

struct StoredVariable {
  StoredType type;
  std::map<std::string, Attribute> attributes;
};

class Encoding {
public:
  /// Leaves every value as it is.
  Encoding() = default;

  /// Throws, naming the attribute, if one that matters cannot be understood.
  explicit Encoding(const StoredVariable& variable);

  /// Turns stored values into what they mean, and missing ones into `missing`. Returns how many
  /// were missing.
  std::int64_t decode(std::span<double> values, double missing) const;

  /// Whether each stored value means itself, unless it is one of the marks for a missing value.
  bool is_plain() const;

private:
  struct Range {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();

    bool excludes(double value) const { return value < least || value > most; }
    bool operator==(const Range&) const = default;
  };

  std::int64_t decode_piece(std::span<double> values, double missing) const;
  double with_sign(double stored) const;
  double unpacked(double value) const;

  double wrap_ = 0;  // added to a value whose top bit has the other meaning
  std::vector<double> marks_;
  Range stored_range_;
  Range unpacked_range_;
  double scale_ = 1;
  double offset_ = 0;
  bool single_ = false;
};

}  // namespace squall
