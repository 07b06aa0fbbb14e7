#pragma once

// Kernel variants, flags and the like are listed in tables whose entries each have a `name`.

#include <squall/runtime/error.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace squall {

/// The names of a table's entries, in order.
template <class Table> std::vector<std::string> names_of(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// The words with a comma and a space between them.
inline std::string comma_list(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) list += (list.empty() ? "" : ", ") + word;
  return list;
}

/// The entry called `name`. If there is none, it throws an Error that lists the others. `kind` says
/// what the entries are, as in "kernel variant".
template <class Table>
const typename Table::value_type& find_entry(const Table& table, std::string_view name,
                                             const char* kind) {
  for (const auto& entry : table) {
    if (name == entry.name) return entry;
  }
  fail("there is no ", kind, " called \"", name, "\"; choose from ", comma_list(names_of(table)));
}

}  // namespace squall
