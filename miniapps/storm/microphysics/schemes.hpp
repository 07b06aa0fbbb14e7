#pragma once

// The table of the schemes of microphysics.

#include <storm/microphysics/ice.hpp>
#include <storm/microphysics/kessler.hpp>

#include <squall/runtime/error.hpp>

namespace squall::storm {

template <Microphysics First, Microphysics... Others> struct SchemeTable {
  static std::vector<std::string> names() { return {First::name, Others::name...}; }

  /// Calls `work(Scheme{})` for the scheme of this name.
  template <class Work> static auto with(const std::string& name, const Work& work) {
    if constexpr (sizeof...(Others) > 0) {
      if (name != First::name) return SchemeTable<Others...>::with(name, work);
    }
    require(name == First::name, "there is no scheme of microphysics called ", name);
    return work(First{});
  }
};

using Schemes = SchemeTable<Kessler, Ice>;

}  // namespace squall::storm
