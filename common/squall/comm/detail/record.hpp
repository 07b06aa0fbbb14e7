#pragma once

// How a record is turned into the bytes of a message, and back. A record is any of these:
//   - a trivially copyable value;
//   - a std::string, or a std::vector, std::pair or std::variant of records;
//   - a struct that lists its members, which are records too:
//       static auto members(auto& self) { return std::tie(self.host, self.cores); }

#include <squall/runtime/error.hpp>

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace squall::detail {

/// Appends a record to `bytes`.
template <class T> void pack(const T& record, std::string& bytes) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&record), sizeof(T));
  } else if constexpr (requires { T::members(record); }) {
    std::apply([&](const auto&... member) { (pack(member, bytes), ...); }, T::members(record));
  } else if constexpr (requires { record.second; }) {
    pack(record.first, bytes);
    pack(record.second, bytes);
  } else if constexpr (requires { record.valueless_by_exception(); }) {
    pack(record.index(), bytes);
    std::visit([&](const auto& held) { pack(held, bytes); }, record);
  } else {
    pack(record.size(), bytes);
    for (const auto& item : record) pack(item, bytes);
  }
}

/// Makes a variant hold its alternative number `index`.
template <class... Types> void choose(std::variant<Types...>& variant, std::size_t index) {
  std::size_t place = 0;
  ((place++ == index ? void(variant.template emplace<Types>()) : void()), ...);
}

/// Takes a record from the front of `bytes`.
template <class T> void unpack(std::string_view& bytes, T& record) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    require(bytes.size() >= sizeof(T), "a message between ranks is shorter than its record");
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&record), sizeof(T)));
  } else if constexpr (requires { T::members(record); }) {
    std::apply([&](auto&... member) { (unpack(bytes, member), ...); }, T::members(record));
  } else if constexpr (requires { record.second; }) {
    unpack(bytes, record.first);
    unpack(bytes, record.second);
  } else if constexpr (requires { record.valueless_by_exception(); }) {
    std::size_t index = 0;
    unpack(bytes, index);
    choose(record, index);
    std::visit([&](auto& held) { unpack(bytes, held); }, record);
  } else {
    std::size_t size = 0;
    unpack(bytes, size);
    record.resize(size);
    for (auto& item : record) unpack(bytes, item);
  }
}

}  // namespace squall::detail
