#pragma once

#include <squall/io/detail/encoding.hpp>
#include <squall/io/slab.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace squall::detail {

/// Values of any stored type, as an attribute holds them.
struct TypedValues {
  StoredType type;
  std::size_t count;
  std::string bytes;
};

/// Dimensions are in the order of the file.
struct VariableLayout {
  int id;
  StoredType type;
  std::vector<std::string> dimensions;
  std::vector<std::int64_t> lengths;
};

struct Dimension {
  int id;
  std::int64_t length;
  bool is_unlimited;
};

/// What SimpleNetCDF and SimplePNetCDF need of the library under them. An empty name stands for
/// the file itself. The destructor closes the file.
class OpenFile {
public:
  explicit OpenFile(std::string path) : path(std::move(path)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  virtual ~OpenFile() = default;

  virtual std::optional<Dimension> dimension(const std::string& name) const = 0;
  virtual std::optional<VariableLayout> variable(const std::string& name) const = 0;
  virtual std::optional<TypedValues> attribute(int variable, const std::string& name) const = 0;

  /// A length of 0 makes it unlimited.
  virtual void add_dimension(const std::string& name, std::int64_t length) = 0;
  virtual void add_variable(const std::string& name, StoredType type,
                            const std::vector<std::string>& dimensions) = 0;
  virtual void set_attribute(int variable, const std::string& name, const TypedValues& values) = 0;

  virtual void transfer(const std::string& variable, const Slab& slab, void* values,
                        StoredType type, bool writing) = 0;
  virtual bool has_unlimited() const = 0;
  /// Runs local work. Where a transfer is collective, a failure on one rank then throws on all.
  virtual void all_succeed(const std::function<void()>& work) const { work(); }
  virtual void close() = 0;

  const std::string path;
};

/// NC_GLOBAL in both libraries.
inline constexpr int the_file_itself = -1;

}  // namespace squall::detail
