#pragma once

#include <squall/runtime/detail/side_stream.hpp>

#include <list>

namespace squall::detail {

/// Pairs of events whose times have not been read yet, each with an owner. They are used again.
template <class Owner> class Spans {
public:
  struct Span {
    Event start{true};
    Event stop{true};
    Owner* owner = nullptr;
  };
  using List = std::list<Span>;

  /// Returns a list of one span, which has begun.
  List open(Owner* owner, void* stream) {
    List one;
    spare_.empty() ? void(one.emplace_back()) : one.splice(one.end(), spare_, spare_.begin());
    one.front().owner = owner;
    one.front().start.record(stream);
    return one;
  }

  void close(List& one, void* stream) {
    one.front().stop.record(stream);
    pending_.splice(pending_.end(), one);
  }

  /// Calls `add(owner, seconds)` for the oldest, until only so many are left.
  template <class Add> void settle(std::size_t left, const Add& add) {
    while (pending_.size() > left) {
      spare_.splice(spare_.end(), pending_, pending_.begin());
      const Span& span = spare_.back();
      span.stop.wait();
      add(*span.owner, span.stop.seconds_since(span.start));
    }
  }

  void release_spare() { spare_.clear(); }

private:
  List pending_;
  List spare_;
};

}  // namespace squall::detail
