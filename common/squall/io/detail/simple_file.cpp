#include <squall/io/detail/simple_file.hpp>

#include <squall/runtime/error.hpp>

#include <array>
#include <span>

namespace squall::detail {
namespace {

/// The names that ncdump prints.
std::string type_name(StoredType type) {
  constexpr std::array names{"none",   "byte",  "char",   "short", "int",   "float",
                             "double", "ubyte", "ushort", "uint",  "int64", "uint64"};
  const auto number = static_cast<std::size_t>(type);
  return number < names.size() ? names[number] : "of NetCDF-4's own";
}

}  // namespace

OpenFile& SimpleFile::file() const {
  require(file_ != nullptr, "no NetCDF file is open; call open or create first");
  return *file_;
}

void SimpleFile::close() {
  if (const std::unique_ptr<OpenFile> closing = std::move(file_)) closing->close();
}

Dimension SimpleFile::find_dimension(const std::string& name) const {
  const std::optional<Dimension> found = file().dimension(name);
  require(found.has_value(), file().path, " has no dimension \"", name, "\"");
  return *found;
}

VariableLayout SimpleFile::find_variable(const std::string& name) const {
  const std::optional<VariableLayout> found = file().variable(name);
  require(found.has_value(), file().path, " has no variable \"", name, "\"");
  return *found;
}

Slab SimpleFile::place(const std::string& name, const HostValues& values,
                       const std::optional<std::vector<std::int64_t>>& start, bool writing) const {
  const VariableLayout variable = find_variable(name);
  const std::string subject = text("\"", name, "\" in ", file().path);
  const std::size_t rank = values.extents.size();
  require(variable.type == values.type, subject, " has the type ", type_name(variable.type),
          ", not ", type_name(values.type));
  require(variable.lengths.size() == rank, subject, " has rank ", variable.lengths.size(), ", not ",
          rank);
  Slab slab{start.value_or(std::vector<std::int64_t>(rank)), values.extents};
  require(slab.start.size() == rank, subject, " has rank ", rank, ", but the start has ",
          slab.start.size(), " numbers");
  for (std::size_t d = 0; d < rank; ++d) {
    const std::int64_t room = variable.lengths[d] - std::max<std::int64_t>(slab.start[d], 0);
    const bool fits = start ? slab.count[d] <= room : slab.count[d] == room;
    const bool grows = writing && find_dimension(variable.dimensions[d]).is_unlimited;
    require(slab.start[d] >= 0 && (fits || grows), subject, " has the length ", variable.lengths[d],
            " along \"", variable.dimensions[d], "\", but the array has the extent ", slab.count[d],
            start ? text(" from ", slab.start[d], " on") : "");
  }
  return slab;
}

void SimpleFile::transfer(const std::string& name, const Slab& slab, const HostValues& values,
                          bool writing) {
  file().transfer(name, slab, values.data, values.type, writing);
  if (writing || !values.is_bool) return;
  for (unsigned char& byte : std::span(static_cast<unsigned char*>(values.data), slab.size()))
    byte = byte != 0 ? 1 : 0;
}

void SimpleFile::write_attribute(const std::string& variable, const std::string& name,
                                 const TypedValues& values) {
  file().set_attribute(variable.empty() ? the_file_itself : find_variable(variable).id, name,
                       values);
}

TypedValues SimpleFile::read_attribute(const std::string& variable, const std::string& name,
                                       StoredType type, bool is_scalar) const {
  const std::optional<TypedValues> found =
      file().attribute(variable.empty() ? the_file_itself : find_variable(variable).id, name);
  const std::string subject = text("the attribute \"", variable, ":", name, "\"");
  require(found.has_value(), file().path, " lacks ", subject);
  require(found->type == type, subject, " in ", file().path, " has the type ",
          type_name(found->type), ", not ", type_name(type));
  require(!is_scalar || found->count == 1, subject, " in ", file().path, " has ", found->count,
          " values, not one");
  return *found;
}

}  // namespace squall::detail
