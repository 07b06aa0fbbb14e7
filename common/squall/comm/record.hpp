#pragma once

// How a record is turned into the bytes of a message, and back. A record is any of these:
//   - a trivially copyable value;
//   - a std::string, or a std::vector of records;
//   - a struct that lists its members, which are records too:
//       static auto members(auto& self) { return std::tie(self.host, self.cores); }

#include <squall/runtime/error.hpp>

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace squall::detail {

/// Appends a record to `bytes`.
template <class T> void pack(const T& record, std::string& bytes) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&record), sizeof(T));
  } else if constexpr (requires { T::members(record); }) {
    std::apply([&](const auto&... member) { (pack(member, bytes), ...); }, T::members(record));
  } else {
    pack(record.size(), bytes);
    for (const auto& item : record) pack(item, bytes);
  }
}

/// Takes a record from the front of `bytes`.
template <class T> void unpack(std::string_view& bytes, T& record) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    require(bytes.size() >= sizeof(T), "a message between ranks is shorter than its record");
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&record), sizeof(T)));
  } else if constexpr (requires { T::members(record); }) {
    std::apply([&](auto&... member) { (unpack(bytes, member), ...); }, T::members(record));
  } else {
    std::size_t size = 0;
    unpack(bytes, size);
    record.resize(size);
    for (auto& item : record) unpack(bytes, item);
  }
}

}  // namespace squall::detail
