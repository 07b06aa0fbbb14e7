#include <squall/launch/detail/tuner.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <limits>
#include <map>
#include <mutex>

namespace squall::detail {
namespace {

struct ShapeOrder {
  using is_transparent = void;
  bool operator()(std::span<const std::int64_t> a, std::span<const std::int64_t> b) const {
    return std::ranges::lexicographical_compare(a, b);
  }
};

struct Tuners {
  std::mutex mutex;
  std::map<std::string, std::map<std::vector<std::int64_t>, Tuner, ShapeOrder>> by_label;
  std::size_t count = 0;
};

Tuners& tuners() {
  static auto* const instance = new Tuners;  // Never destroyed: exit handlers may still call in.
  return *instance;
}

}  // namespace

Tuner::Tuner(std::span<const char* const> ways)
    : ways_(ways), seconds_(ways.size(), std::numeric_limits<double>::infinity()) {}

Tuner::Plan Tuner::next() const {
  const auto count = static_cast<int>(ways_.size());
  return trials_ < turns * count ? Plan{trials_ % count, true} : Plan{best_, false};
}

void Tuner::record(int way, double seconds) {
  ++trials_;
  seconds_[way] = std::min(seconds_[way], seconds);
  const auto fastest = std::ranges::min_element(seconds_);
  best_ = *fastest < margin * seconds_[0] ? static_cast<int>(fastest - seconds_.begin()) : 0;
}

std::string Tuner::summary() const {
  if (next().is_trial)
    return text("still in its trials, after ", trials_, " of ", turns * ways_.size(), " calls");
  return text(ways_[best_], std::setprecision(3), ", ", 1e6 * seconds_[best_], " us, ",
              seconds_[0] / seconds_[best_], " times the default's speed");
}

PlannedLaunch plan_launch(const std::string& label, std::span<const std::int64_t> shape,
                          std::span<const char* const> ways) {
  const std::scoped_lock lock(tuners().mutex);
  auto& by_label = tuners().by_label;
  if (const auto shapes = by_label.find(label); shapes != by_label.end()) {
    if (const auto found = shapes->second.find(shape); found != shapes->second.end())
      return {found->second.next(), &found->second};
  }
  if (tuners().count == most_tuners) return {{0, false}, nullptr};
  ++tuners().count;
  Tuner& tuner = by_label[label].try_emplace({shape.begin(), shape.end()}, ways).first->second;
  return {tuner.next(), &tuner};
}

void record_trial(const PlannedLaunch& launch, double seconds) {
  const std::scoped_lock lock(tuners().mutex);
  launch.tuner->record(launch.way, seconds);
}

}  // namespace squall::detail

namespace squall::autotune {

void print_best() { print_best(std::cout); }

void print_best(std::ostream& stream) {
  const std::scoped_lock lock(detail::tuners().mutex);
  for (const auto& [label, shapes] : detail::tuners().by_label) {
    for (const auto& [shape, tuner] : shapes) {
      stream << label;
      for (std::size_t d = 0; d < shape.size(); ++d) stream << (d == 0 ? " (" : " x ") << shape[d];
      stream << "): " << tuner.summary() << '\n';
    }
  }
}

}  // namespace squall::autotune
