#pragma once

#include <squall/io/detail/open_file.hpp>

#include <cstring>
#include <memory>
#include <string_view>
#include <type_traits>

namespace squall::detail {

/// A bool is stored as an unsigned byte, and a char as text.
template <class Value> constexpr StoredType stored_type() {
  using T = std::remove_const_t<Value>;
  using enum StoredType;
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "NetCDF cannot store this type");
  if (std::is_same_v<T, char>) return text;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? float32 : float64;
  if (std::is_signed_v<T>)
    return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
}

/// A scalar or an array in host memory, with its extents in the order of the file.
struct HostValues {
  void* data;
  StoredType type;
  std::vector<std::int64_t> extents;
  bool is_bool;
};

/// An Array_F has its dimensions reversed in a file.
template <class A, class T> std::vector<T> as_in_file(const std::vector<T>& values) {
  if constexpr (requires { requires A::is_fstyle; }) return {values.rbegin(), values.rend()};
  return values;
}

template <class T>
concept FileValue = std::is_arithmetic_v<T> || requires { requires T::is_Array; };

/// What SimpleNetCDF and SimplePNetCDF share. Every error is thrown as a squall::Error.
class SimpleFile {
public:
  /// Does nothing if no file is open. The destructor closes too, but cannot throw.
  void close();

  /// The value is a scalar, a vector or a string.
  template <class T>
  void writeVariableAttribute(const T& value, const std::string& variable,
                              const std::string& name) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      const std::string_view words(value);
      write_attribute(variable, name, {StoredType::text, words.size(), std::string(words)});
    } else if constexpr (std::is_arithmetic_v<T>) {
      writeVariableAttribute(std::vector<T>{value}, variable, name);
    } else {
      TypedValues values{stored_type<typename T::value_type>(), value.size(), {}};
      for (const typename T::value_type each : value)
        values.bytes.append(reinterpret_cast<const char*>(&each), sizeof each);
      write_attribute(variable, name, values);
    }
  }

  template <class T>
  T readVariableAttribute(const std::string& variable, const std::string& name) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return element<T>(read_attribute(variable, name, stored_type<T>(), true), 0);
    } else {
      using Element = typename T::value_type;
      const TypedValues values = read_attribute(variable, name, stored_type<Element>(), false);
      T all;
      all.reserve(values.count);
      for (std::size_t n = 0; n < values.count; ++n) all.push_back(element<Element>(values, n));
      return all;
    }
  }

  template <class T>
  void readVariableAttribute(T& value, const std::string& variable, const std::string& name) const {
    value = readVariableAttribute<T>(variable, name);
  }

  template <class T> void writeGlobalAttribute(const T& value, const std::string& name) {
    writeVariableAttribute(value, "", name);
  }
  template <class T> T readGlobalAttribute(const std::string& name) const {
    return readVariableAttribute<T>("", name);
  }
  template <class T> void readGlobalAttribute(T& value, const std::string& name) const {
    value = readGlobalAttribute<T>(name);
  }

protected:
  /// Calls `write` with the values of a scalar or an array, in host memory.
  template <FileValue A, class Write> static void stage_out(const A& source, const Write& write) {
    if constexpr (std::is_arithmetic_v<A>) {
      A copy = source;
      write(HostValues{&copy, stored_type<A>(), {}, std::is_same_v<A, bool>});
    } else {
      write(values_of(source.createHostCopy()));
    }
  }

  /// Calls `read` with host memory to fill, and copies that to a scalar or an array.
  template <class Target, class Read> static void stage_in(Target&& target, const Read& read) {
    using A = std::remove_cvref_t<Target>;
    if constexpr (std::is_arithmetic_v<A>) {
      read(HostValues{&target, stored_type<A>(), {}, std::is_same_v<A, bool>});
    } else {
      const auto host = target.createHostObject();
      read(values_of(host));
      host.deep_copy_to(target);
    }
  }

  /// These three throw if there is no such thing.
  OpenFile& file() const;
  Dimension find_dimension(const std::string& name) const;
  VariableLayout find_variable(const std::string& name) const;

  /// Throws unless the values have the variable's type and rank, and fit into it from `start` on.
  /// Without a start they must fill it. A write may lengthen an unlimited dimension.
  Slab place(const std::string& name, const HostValues& values,
             const std::optional<std::vector<std::int64_t>>& start, bool writing) const;
  void transfer(const std::string& name, const Slab& slab, const HostValues& values, bool writing);

  std::unique_ptr<OpenFile> file_;
  /// Whether numbers of another type are converted, and a scalar stands for an array of one value.
  bool converts_ = false;

private:
  template <class A> static HostValues values_of(const A& host) {
    const auto extents = host.extents();
    return {host.data(), stored_type<typename A::value_type>(),
            as_in_file<A>(std::vector<std::int64_t>(extents.begin(), extents.end())),
            std::is_same_v<typename A::value_type, bool>};
  }

  template <class T> static T element(const TypedValues& values, std::size_t n) {
    std::conditional_t<std::is_same_v<T, bool>, unsigned char, T> stored{};
    std::memcpy(&stored, &values.bytes[n * sizeof stored], sizeof stored);
    return static_cast<T>(stored);
  }

  void write_attribute(const std::string& variable, const std::string& name,
                       const TypedValues& values);
  TypedValues read_attribute(const std::string& variable, const std::string& name, StoredType type,
                             bool is_scalar) const;
};

}  // namespace squall::detail
