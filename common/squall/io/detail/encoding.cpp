#include <squall/io/detail/encoding.hpp>

#include <squall/io/detail/netcdf_types.hpp>
#include <squall/runtime/error.hpp>
#include <squall/runtime/host_threads.hpp>

#include <strings.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <optional>

namespace squall {
namespace {

bool is_real(StoredType type) { return type == StoredType::float32 || type == StoredType::float64; }

bool is_unsigned(StoredType type) {
  return type == StoredType::uint8 || type == StoredType::uint16 || type == StoredType::uint32 ||
         type == StoredType::uint64;
}

/// What a place holds that was never written. Bytes have no such mark, since they have none to
/// spare.
std::optional<double> default_fill(StoredType type) {
  switch (type) {
    case StoredType::int16: return -32767;
    case StoredType::uint16: return 65535;
    case StoredType::int32: return -2147483647;
    case StoredType::uint32: return 4294967295;
    case StoredType::int64: return -0x1p63;
    case StoredType::uint64: return 0x1p64;
    case StoredType::float32:
    case StoredType::float64: return 0x1.ep122;
    default: return std::nullopt;
  }
}

/// An attribute of numbers, which must be `count` of them unless that is 0. Some files hold a
/// number as text.
std::optional<Attribute> numbers_of(const StoredVariable& variable, const std::string& name,
                                    std::size_t count) {
  const auto found = variable.attributes.find(name);
  if (found == variable.attributes.end()) return std::nullopt;
  Attribute attribute = found->second;
  if (attribute.type == StoredType::text) {
    char* end = nullptr;
    attribute.numbers = {std::strtod(attribute.words.c_str(), &end)};
    require(end != attribute.words.c_str() && *end == '\0', "its attribute ", name,
            " is not a number");
  }
  require(count == 0 || attribute.numbers.size() == count, "its attribute ", name, " has ",
          attribute.numbers.size(), " values, not ", count);
  return attribute;
}

/// Classic files have no unsigned types, so `_Unsigned` says how to read a signed one.
double wrap_of(const StoredVariable& variable) {
  const auto found = variable.attributes.find("_Unsigned");
  if (found == variable.attributes.end() || is_real(variable.type)) return 0;
  const double modulus = std::ldexp(1, 8 * detail::bytes_of(static_cast<int>(variable.type)));
  const char* const said = found->second.words.c_str();
  if (is_unsigned(variable.type)) return strcasecmp(said, "false") == 0 ? -modulus : 0;
  return strcasecmp(said, "true") == 0 ? modulus : 0;
}

}  // namespace

Encoding::Encoding(const StoredVariable& variable) : wrap_(wrap_of(variable)) {
  const auto as_stored = [&](double number) {
    const bool rounds = variable.type == StoredType::float32 &&
                        std::abs(number) <= std::numeric_limits<float>::max();
    return with_sign(rounds ? static_cast<float>(number) : number);
  };

  const auto scale = numbers_of(variable, "scale_factor", 1);
  const auto offset = numbers_of(variable, "add_offset", 1);
  scale_ = scale ? scale->numbers[0] : 1;
  offset_ = offset ? offset->numbers[0] : 0;
  require(std::isfinite(scale_), "its attribute scale_factor is not finite");
  require(std::isfinite(offset_), "its attribute add_offset is not finite");
  // Values are unpacked in the type of these attributes, if that can hold them.
  single_ = (scale || offset) && (!scale || scale->type == StoredType::float32) &&
            (!offset || offset->type == StoredType::float32) &&
            (variable.type == StoredType::float32 ||
             detail::bytes_of(static_cast<int>(variable.type)) <= 2);

  for (const char* const name : {"_FillValue", "missing_value"}) {
    for (const double mark : numbers_of(variable, name, 0).value_or(Attribute{}).numbers)
      marks_.push_back(as_stored(mark));
  }
  const std::optional<double> fill = default_fill(variable.type);
  if (fill && wrap_ == 0 && !variable.attributes.contains("_FillValue")) marks_.push_back(*fill);

  const auto limit = [&](const char* name, std::size_t count, int which, double Range::* end) {
    const auto given = numbers_of(variable, name, count);
    if (!given) return;
    // A limit should be of the stored type. A real one for packed integers is of what they mean.
    if ((scale || offset) && is_real(given->type) && !is_real(variable.type)) {
      unpacked_range_.*end = given->numbers[which];
    } else {
      stored_range_.*end = as_stored(given->numbers[which]);
    }
  };
  limit("valid_min", 1, 0, &Range::least);
  limit("valid_max", 1, 0, &Range::most);
  limit("valid_range", 2, 0, &Range::least);
  limit("valid_range", 2, 1, &Range::most);
}

double Encoding::with_sign(double stored) const {
  const bool wraps = wrap_ > 0 ? stored < 0 : wrap_ < 0 && stored >= -wrap_ / 2;
  return wraps ? stored + wrap_ : stored;
}

double Encoding::unpacked(double value) const {
  if (!single_) return value * scale_ + offset_;
  return static_cast<float>(value) * static_cast<float>(scale_) + static_cast<float>(offset_);
}

std::int64_t Encoding::decode(std::span<double> values, double missing) const {
  constexpr std::int64_t piece = 1 << 16;
  std::atomic<std::int64_t> count = 0;
  for_each_on_host((std::ssize(values) + piece - 1) / piece, [&](std::int64_t n) {
    const std::int64_t size = std::min(piece, std::ssize(values) - n * piece);
    count += decode_piece(values.subspan(n * piece, size), missing);
  });
  return count;
}

std::int64_t Encoding::decode_piece(std::span<double> values, double missing) const {
  std::int64_t count = 0;
  for (double& value : values) {
    const double stored = with_sign(value);
    const auto marks = [&](double mark) {
      return stored == mark || (std::isnan(stored) && std::isnan(mark));
    };
    value = unpacked(stored);
    if (std::any_of(marks_.begin(), marks_.end(), marks) || stored_range_.excludes(stored) ||
        unpacked_range_.excludes(value)) {
      value = missing;
      ++count;
    }
  }
  return count;
}

bool Encoding::is_plain() const {
  return wrap_ == 0 && scale_ == 1 && offset_ == 0 && stored_range_ == Range{} &&
         unpacked_range_ == Range{};
}

}  // namespace squall
