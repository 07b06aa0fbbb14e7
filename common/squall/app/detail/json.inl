#pragma once

// For the library's own sources alone: no installed header may need nlohmann/json.

#include <squall/app/report/result.hpp>

#include <nlohmann/json.hpp>

#include <cmath>

namespace squall::detail {

using Json = nlohmann::ordered_json;

inline Json to_json(const Value& value) {
  const auto* const real = std::get_if<double>(&value);
  if (real != nullptr && !std::isfinite(*real))
    return std::isnan(*real) ? "nan" : *real > 0 ? "inf" : "-inf";
  return std::visit([](const auto& plain) { return Json(plain); }, value);
}

/// A file name need not be valid UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace squall::detail
