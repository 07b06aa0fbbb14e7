#pragma once

// The input_sounding format of WRF and CM1, which docs/studies.md describes.

#include <atmosphere/sounding.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/comm/communicator.hpp>

#include <string>

namespace squall::atmosphere {

/// Which columns a mini-app uses. The others may hold anything, and are read as zeros.
enum class Columns : std::uint8_t { theta_and_u, all };

/// Collective. Reads the file of the setting `sounding`. Without one, the result is empty, and
/// there need be no `ranks`.
Sounding read_sounding(const Settings& settings, const std::optional<Communicator>& ranks,
                       Columns used = Columns::theta_and_u);

/// Throws for a bad line. `name` is what the message calls the text.
Sounding parse_sounding(const std::string& content, const std::string& name,
                        const Notes& notes = {}, Columns used = Columns::theta_and_u);

/// The same for a text of sounding_text(). Its values are taken on trust, since a run has used
/// them.
Sounding parse_stored_sounding(const std::string& content, const std::string& name,
                               Columns used = Columns::theta_and_u);

/// A text that parse_sounding() turns into this very sounding. Stored files depend on its form.
std::string sounding_text(const Sounding& sounding);

}  // namespace squall::atmosphere
