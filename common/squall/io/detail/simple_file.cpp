#include <squall/io/detail/simple_file.hpp>

#include <squall/runtime/error.hpp>

#include <array>
#include <cmath>
#include <limits>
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

bool is_number(StoredType type) {
  return type != StoredType::none && type != StoredType::text && type <= StoredType::uint64;
}

/// Calls `use` with a zero of the type that is stored as this number.
template <class Use> void with_type(StoredType type, const Use& use) {
  const auto each = [&]<class... T>(T... zero) {
    ((stored_type<T>() == type ? use(zero) : void()), ...);
  };
  each(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{}, std::uint8_t{},
       std::uint16_t{}, std::uint32_t{}, std::uint64_t{}, float{}, double{});
}

/// Throws for a value that the other type cannot hold, as NetCDF itself does.
void convert(const HostValues& from, const HostValues& to, std::int64_t count,
             const std::string& subject) {
  with_type(from.type, [&]<class From>(From) {
    with_type(to.type, [&]<class To>(To) {
      using Limits = std::numeric_limits<To>;
      for (std::int64_t n = 0; n < count; ++n) {
        const From value = static_cast<const From*>(from.data)[n];
        const auto wide = static_cast<long double>(value);
        const bool fits = to.is_bool || (wide >= Limits::lowest() && wide <= Limits::max()) ||
                          (Limits::has_infinity && !std::isfinite(wide));
        if (!fits)
          fail("the value ", wide, " of ", subject, " does not fit the type ", type_name(to.type));
        static_cast<To*>(to.data)[n] =
            to.is_bool ? static_cast<To>(value == 1) : static_cast<To>(value);
      }
    });
  });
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
  std::vector<std::int64_t> extents = values.extents;
  if (converts_ && extents.empty() && !start) extents.resize(variable.lengths.size(), 1);
  const std::size_t rank = extents.size();
  const bool is_converted = converts_ && is_number(variable.type) && is_number(values.type);
  require(variable.type == values.type || is_converted, subject, " has the type ",
          type_name(variable.type), ", not ", type_name(values.type));
  require(variable.lengths.size() == rank, subject, " has rank ", variable.lengths.size(), ", not ",
          rank);
  Slab slab{start.value_or(std::vector<std::int64_t>(rank)), extents};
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
  if (const StoredType type = find_variable(name).type; type != values.type) {
    std::vector<std::uint64_t> room(slab.size());
    const HostValues stored{room.data(), type, {}, false};
    const std::string subject = text("\"", name, "\" in ", file().path);
    if (writing) file().all_succeed([&] { convert(values, stored, slab.size(), subject); });
    file().transfer(name, slab, room.data(), type, writing);
    if (!writing) file().all_succeed([&] { convert(stored, values, slab.size(), subject); });
    return;
  }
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
