#pragma once

// The input_sounding format of WRF and CM1, which docs/studies.md describes.

#include <weather/sounding.hpp>

#include <string>

namespace squall::weather {

/// Throws for a bad line. `name` is what the message calls the text.
Sounding parse_sounding(const std::string& content, const std::string& name);

/// A text that parse_sounding() turns into this very sounding. Stored files depend on its form.
std::string sounding_text(const Sounding& sounding);

}  // namespace squall::weather
