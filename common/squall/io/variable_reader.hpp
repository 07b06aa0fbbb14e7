#pragma once

#include <squall/io/netcdf.hpp>

#include <functional>

namespace squall {

/// All that a file's header says of one variable.
struct VariableHeader {
  std::string name;  ///< with the path through any groups
  std::vector<std::string> dimensions;
  std::map<std::string, Attribute> attributes;

  /// The text of an attribute without the blanks around it, or an empty string.
  std::string words(const std::string& attribute) const;
};

/// The variables of a NetCDF file, and its own attributes.
struct NetcdfContents {
  std::vector<VariableHeader> variables;
  std::map<std::string, Attribute> attributes;
};

/// Collective. It takes the same files as a VariableReader.
NetcdfContents contents_of(const Communicator& comm, const std::string& path);

/// One numeric variable of a NetCDF file that any tool has written. A NetCDF-4 file needs a build
/// with netCDF-C, and there a name may be a path through groups. All members are collective.
class VariableReader {
public:
  /// With `raw`, the values are taken as they are stored, whatever the attributes say.
  VariableReader(const Communicator& comm, const std::string& path, const std::string& name,
                 bool raw = false);

  /// The lengths of its dimensions, slowest first.
  const std::vector<std::int64_t>& shape() const { return source_.whole.count; }
  /// The number of its values.
  std::int64_t size() const { return source_.whole.size(); }
  /// The names of its dimensions, and its attributes by name.
  const std::vector<std::string>& dimensions() const { return source_.dimensions; }
  const std::map<std::string, Attribute>& attributes() const { return source_.stored.attributes; }

  /// Reads a run of the values in row-major order, with `missing` in place of each missing one.
  /// Returns how many of this rank's were missing.
  std::int64_t read(Interval run, double* values, double missing) const;
  /// The same for a box of the values.
  std::int64_t read(const Slab& box, double* values, double missing) const;

  /// A variable in a file of any format.
  struct Source {
    Slab whole;
    StoredVariable stored;
    std::vector<std::string> dimensions;
    std::function<void(Interval run, double* values)> read_run;
    std::function<void(const Slab& box, double* values)> read_box;
  };

private:
  Source source_;
  Encoding encoding_;
};

namespace detail {

// Collective. Only a build with netCDF-C has these.
NetcdfContents netcdf4_contents(const Communicator& comm, const std::string& path);
VariableReader::Source netcdf4_source(const Communicator& comm, const std::string& path,
                                      const std::string& name);

}  // namespace detail
}  // namespace squall
