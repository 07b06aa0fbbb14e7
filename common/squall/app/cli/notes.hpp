#pragma once

#include <squall/runtime/error.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace squall {

/// What a run tells its user about its inputs: what it has assumed in place of a missing one, and
/// which it has ignored. Copies share one list, which the program prints and puts in its report.
class Notes {
public:
  /// One thing to tell.
  struct Note {
    std::string kind;  ///< "assumed" or "ignored"
    std::string words;

    bool operator==(const Note&) const = default;
  };

  /// Add a note of that kind, whose words are `parts` joined. A repeated note is kept once.
  template <class... Parts> void assumed(const Parts&... parts) const {
    add({"assumed", text(parts...)});
  }
  template <class... Parts> void ignored(const Parts&... parts) const {
    add({"ignored", text(parts...)});
  }

  /// In the order in which they were added.
  const std::vector<Note>& all() const { return *notes_; }

private:
  void add(Note note) const {
    if (std::ranges::count(*notes_, note) == 0) notes_->push_back(std::move(note));
  }

  std::shared_ptr<std::vector<Note>> notes_ = std::make_shared<std::vector<Note>>();
};

}  // namespace squall
