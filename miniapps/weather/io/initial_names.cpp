#include <weather/io/initial_names.hpp>

#include <weather/io/output_variables.hpp>

#include <squall/io/cf_axes.hpp>
#include <squall/runtime/table.hpp>

namespace squall::weather {
namespace {

/// Which wind a standard name stands for, if it is one of ours.
std::optional<Variable> wind_called(const std::string& standard_name) {
  if (standard_name == output_fields[rho_w].standard_name) return rho_w;
  if (standard_name == output_fields[rho_u].standard_name || standard_name == "eastward_wind")
    return rho_u;
  return std::nullopt;
}

std::optional<Variable> field_in(const VariableHeader& variable) {
  const std::string standard_name = variable.words("standard_name");
  for (const Variable v : {rho, rho_u, rho_w, rho_theta}) {
    if (lower_case(variable.name) != output_fields[v].name) continue;
    const bool is_wind = v == rho_u || v == rho_w;
    require(!is_wind || standard_name.empty() || wind_called(standard_name) == v, variable.name,
            " has the standard name ", printable(standard_name), ", and not ",
            output_fields[v].standard_name);
    return v;
  }
  return wind_called(standard_name);
}

bool is_further_output(const std::string& name) {
  const auto is_it = [&](const OutputVariable& variable) { return name == variable.name; };
  return is_it(pressure_field) || std::ranges::any_of(output_series, is_it) ||
         std::ranges::any_of(output_profiles, [&](const auto& each) { return is_it(each.first); });
}

}  // namespace

std::array<const VariableHeader*, variables> find_fields(const NetcdfContents& contents,
                                                         const Notes& notes) {
  require(!contents.attributes.contains("squall_checkpoint_format"),
          "it has none of the fields of an output; to start from a checkpoint, use --restart or "
          "--branch");
  const bool is_own = contents.attributes.contains("squall_output_format");
  std::array<const VariableHeader*, variables> fields{};
  std::vector<std::string> further;
  std::vector<std::string> unused;
  for (const VariableHeader& variable : contents.variables) {
    if (const std::optional<Variable> v = field_in(variable)) {
      if (fields[*v] != nullptr) {
        fail("both ", printable(fields[*v]->name), " and ", printable(variable.name), " give the ",
             output_fields[*v].long_name);
      }
      fields[*v] = &variable;
    } else if (is_own && is_further_output(variable.name)) {
      further.push_back(variable.name);
    } else if (unused.size() < 20 && !is_cf_metadata(contents, variable.name)) {
      unused.push_back(printable(variable.name));
    }
  }

  std::vector<std::string> absent;
  for (int v = 0; v < variables; ++v) {
    if (fields[v] == nullptr) absent.emplace_back(output_fields[v].name);
  }
  require(absent.size() < variables, "it has none of the fields ", comma_list(absent),
          unused.empty() ? "" : "; it has: " + comma_list(unused));
  require(unused.empty(), "it has ", comma_list(unused), ", which would not be used",
          absent.empty() ? "; remove" : ", and lacks " + comma_list(absent) + "; rename or remove",
          " what is not a field");
  if (!further.empty()) notes.ignored("these variables of the initial file: ", comma_list(further));
  return fields;
}

}  // namespace squall::weather
