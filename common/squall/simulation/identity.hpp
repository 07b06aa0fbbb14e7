#pragma once

// A file knows its problem by an identity, which is a text of `name=value` lines with every digit.
// Stored files depend on these definitions.

#include <squall/app/cli/settings.hpp>

namespace squall {

/// The identity of a problem with these settings.
std::string identity_of(const Fields& problem);

/// Says how a `stored` identity differs from a run's `own`, or returns an empty string. The names
/// in `ignored` may differ.
std::string difference_between(const std::string& stored, const std::string& own,
                               const std::vector<std::string>& ignored = {});

/// An identity from the file at `path`, under the names of flags. The values of the names in
/// `lists` are parted at their blanks.
Settings::Layer settings_of_identity(const std::string& identity, const std::string& path,
                                     const std::vector<std::string>& lists = {});

/// The 64-bit FNV-1a hash of some text, in hexadecimal.
std::string checksum_of(const std::string& words);

}  // namespace squall
