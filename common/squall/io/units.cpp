#include <squall/io/units.hpp>

#include <squall/runtime/error.hpp>

#ifdef SQUALL_WITH_UDUNITS
#include <udunits2.h>
#endif

#include <memory>

namespace squall {

#ifdef SQUALL_WITH_UDUNITS
namespace {

using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;

Unit parse_units(const std::string& words) {
  static ut_system* const system = [] {
    ut_set_error_message_handler(ut_ignore);
    return ut_read_xml(nullptr);
  }();
  require(system != nullptr, "UDUNITS-2 cannot read its table of units; set UDUNITS2_XML_PATH");
  Unit unit(ut_parse(system, words.c_str(), UT_UTF8), ut_free);
  require(unit != nullptr, "UDUNITS-2 does not know the units \"", printable(words, 60), '"');
  return unit;
}

}  // namespace

std::optional<double> unit_factor(const std::string& from, const std::string& to) {
  if (from == to) return 1;
  // A quotient drops any offset. It also has a dimension if one unit is the other's reciprocal,
  // which UDUNITS-2 would convert.
  const Unit ratio(ut_divide(parse_units(from).get(), parse_units(to).get()), ut_free);
  if (ratio == nullptr || ut_is_dimensionless(ratio.get()) == 0) return std::nullopt;
  const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(
      ut_get_converter(ratio.get(), parse_units("1").get()), cv_free);
  if (converter == nullptr || cv_convert_double(converter.get(), 0) != 0) return std::nullopt;
  return cv_convert_double(converter.get(), 1);
}
#else
std::optional<double> unit_factor(const std::string& from, const std::string& to) {
  require(from == to, "this build lacks UDUNITS-2, and so cannot convert \"", printable(from, 60),
          "\" to \"", to, '"');
  return 1;
}
#endif

}  // namespace squall
