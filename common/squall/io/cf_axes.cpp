#include <squall/io/cf_axes.hpp>

#include <algorithm>
#include <array>
#include <iterator>

namespace squall {
namespace {

using Role = CfAxis::Role;

bool has_word(const std::string& list, const std::string& word) {
  std::istringstream words(list);
  return std::find(std::istream_iterator<std::string>(words), {}, word) !=
         std::istream_iterator<std::string>();
}

/// `lists` has the words for x, y, z and time.
Role role_of(const std::string& word, const std::array<const char*, 4>& lists) {
  for (std::size_t n = 0; n < lists.size(); ++n) {
    if (has_word(lists[n], lower_case(word))) return Role(n + 1);
  }
  return Role::unknown;
}

Role role_by_attributes(const VariableHeader& variable) {
  const std::array<std::pair<const char*, Role>, 4> signs{
      {{"axis", role_of(variable.words("axis"), {"x", "y", "z", "t"})},
       {"positive", role_of(variable.words("positive"), {"", "", "up down", ""})},
       {"standard_name", role_of(variable.words("standard_name"),
                                 {"projection_x_coordinate longitude grid_longitude",
                                  "projection_y_coordinate latitude grid_latitude",
                                  "height altitude depth air_pressure height_above_mean_sea_level",
                                  "time forecast_period"})},
       {"units", has_word(variable.words("units"), "since") ? Role::time : Role::unknown}}};
  std::pair<const char*, Role> first{"", Role::unknown};
  for (const auto& sign : signs) {
    if (first.second == Role::unknown) first = sign;
    require(sign.second == Role::unknown || sign.second == first.second, "the attributes ",
            first.first, " and ", sign.first, " of ", printable(variable.name),
            " name different axes");
  }
  return first.second;
}

Role role_by_name(const std::string& name) {
  return role_of(name, {"x lon longitude west_east", "y lat latitude south_north",
                        "z height altitude depth bottom_top", "t time"});
}

/// The variable of the dimension's name, or else another along it that says which axis it is.
const VariableHeader* coordinate_of(const NetcdfContents& contents, const std::string& dimension) {
  const VariableHeader* found = nullptr;
  for (const VariableHeader& variable : contents.variables) {
    if (variable.dimensions != std::vector{dimension}) continue;
    if (variable.name == dimension) return &variable;
    const bool is_axis = role_by_attributes(variable) != Role::unknown ||
                         role_by_name(variable.name) != Role::unknown;
    if (found == nullptr && is_axis) found = &variable;
  }
  return found;
}

}  // namespace

std::string lower_case(std::string words) {
  for (char& letter : words)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return words;
}

CfAxis find_axis(const NetcdfContents& contents, const std::string& dimension) {
  CfAxis axis{dimension};
  if (const VariableHeader* const coordinate = coordinate_of(contents, dimension)) {
    axis.coordinate = coordinate->name;
    axis.role = role_by_attributes(*coordinate);
    const std::string positive = lower_case(coordinate->words("positive"));
    require(positive.empty() || has_word("up down", positive), "the attribute positive of ",
            printable(coordinate->name), " must be up or down");
    axis.points_down = positive.empty() ? coordinate->words("standard_name") == "depth" ||
                                              lower_case(coordinate->name) == "depth"
                                        : positive == "down";
  }
  for (const std::string& name : {axis.coordinate, dimension}) {
    if (axis.role == Role::unknown) axis.role = role_by_name(name);
  }
  return axis;
}

bool is_cf_metadata(const NetcdfContents& contents, const std::string& variable) {
  return std::ranges::any_of(contents.variables, [&](const VariableHeader& other) {
    // A coordinate that has been cut down to one value has no dimension left.
    const bool is_coordinate =
        other.name == variable &&
        (other.dimensions.empty()
             ? role_by_attributes(other) != Role::unknown || role_by_name(variable) != Role::unknown
             : coordinate_of(contents, other.dimensions[0]) == &other);
    return is_coordinate || other.words("bounds") == variable ||
           other.words("grid_mapping") == variable ||
           has_word(other.words("coordinates"), variable);
  });
}

}  // namespace squall
