#include <squall/timer/timer.hpp>

#include <squall/runtime/error.hpp>
#include <squall/runtime/lifecycle.hpp>
#include <squall/timer/detail/running.hpp>
#include <squall/timer/detail/spans.hpp>
#include <squall/timer/device_timer.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <limits>
#include <list>
#include <mutex>

namespace squall {
namespace {

struct Totals {
  std::size_t count = 0;
  double seconds = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = 0;
  double last = 0;
  std::size_t stopped_as = 0;  // orders the `last` of several call paths

  void add(const Totals& other) {
    count += other.count;
    seconds += other.seconds;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    if (other.stopped_as > stopped_as) last = other.last;
    stopped_as = std::max(stopped_as, other.stopped_as);
  }
};

struct Node {
  std::string label;
  Totals totals;
  int running = 0;
  std::list<Node> children;
};

struct Tree {
  std::mutex mutex;
  Node root;
  std::size_t stops = 0;
  detail::Spans<Node> spans;

  void add(Node& node, double seconds) {
    --node.running;
    node.totals.add({1, seconds, seconds, seconds, seconds, ++stops});
  }

  /// Waits for the device until only so many of its timers are unread.
  void settle(std::size_t left = 0) {
    spans.settle(left, [this](Node& node, double seconds) { add(node, seconds); });
  }
};

Tree& tree() {
  static auto* const instance = new Tree;  // Never destroyed: exit handlers may still call in.
  return *instance;
}

struct Running {
  Node* node;
  Stopwatch watch;
  detail::Spans<Node>::List span{};  // of a DeviceTimer
  void* stream = nullptr;
};

/// Each thread nests its own timers, and all add to one tree.
thread_local std::vector<Running> stack;

void wait_for_device(Fence fence) {
  static const std::string label = "squall::timer";
  if (fence == Fence::yes && Kokkos::is_initialized()) Kokkos::fence(label);
}

void stop_innermost() {
  // The device can queue about a thousand launches, so it has long passed any older timer.
  constexpr std::size_t most_unread = 1024;
  const double seconds = stack.back().watch.seconds();
  Running stopped = std::move(stack.back());
  stack.pop_back();
  Kokkos::Profiling::popRegion();
  const std::scoped_lock lock(tree().mutex);
  if (stopped.span.empty()) return tree().add(*stopped.node, seconds);
  tree().spans.close(stopped.span, stopped.stream);
  tree().settle(most_unread);
}

void print_and_reset(bool /*kokkos_ends*/) {
  if (!timer_records().empty()) timer_print();
  timer_reset();
  tree().spans.release_spare();
}

template <class Visit>
void walk(const Node& parent, std::vector<std::string>& path, const Visit& visit) {
  for (const Node& node : parent.children) {
    path.push_back(node.label);
    visit(node, path);
    walk(node, path, visit);
    path.pop_back();
  }
}

template <class Visit> void for_each_timer(const Visit& visit) {
  const std::scoped_lock lock(tree().mutex);
  tree().settle();
  std::vector<std::string> path;
  walk(tree().root, path, visit);
}

Totals totals_of(std::string_view label) {
  Totals totals;
  for_each_timer([&](const Node& node, const auto&) {
    if (node.label == label) totals.add(node.totals);
  });
  require(totals.count > 0, "no timer \"", label, "\" has been stopped");
  return totals;
}

void prune(Node& parent) {
  parent.totals = {};
  parent.children.remove_if([](const Node& node) { return node.running == 0; });
  for (Node& node : parent.children) prune(node);
}

std::string json_string(const std::string& raw) {
  std::string quoted = "\"";
  for (const char letter : raw) {
    const int code = static_cast<unsigned char>(letter);
    const bool plain = code >= 0x20 && letter != '"' && letter != '\\';
    quoted += plain ? text(letter) : text("\\u00", std::hex, code >> 4, code & 15);
  }
  return quoted + '"';
}

}  // namespace

bool detail::is_being_timed() { return !stack.empty() && Kokkos::is_initialized(); }

void timer_start(std::string_view label, Fence fence) {
  detail::require_kokkos("timer", label);
  detail::start_service(print_and_reset);
  wait_for_device(fence);
  std::unique_lock lock(tree().mutex);
  auto& siblings = (stack.empty() ? tree().root : *stack.back().node).children;
  auto node = std::find_if(siblings.begin(), siblings.end(),
                           [&](const Node& n) { return n.label == label; });
  if (node == siblings.end()) node = siblings.insert(node, {std::string(label), {}, 0, {}});
  ++node->running;
  lock.unlock();
  Kokkos::Profiling::pushRegion(node->label);
  stack.push_back({&*node, {}});
}

void timer_stop(std::string_view label, Fence fence) {
  require(!stack.empty(), "timer \"", label, "\" is stopped, but no timer is running");
  require(stack.back().node->label == label, "timer \"", label, "\" is stopped while \"",
          stack.back().node->label, "\" is the innermost; timers must nest");
  wait_for_device(fence);
  stop_innermost();
}

double timer_get_last_duration(std::string_view label) { return totals_of(label).last; }
double timer_get_accumulated_duration(std::string_view label) { return totals_of(label).seconds; }
double timer_get_min_duration(std::string_view label) { return totals_of(label).min; }
double timer_get_max_duration(std::string_view label) { return totals_of(label).max; }
std::size_t timer_get_count(std::string_view label) { return totals_of(label).count; }

std::vector<TimerRecord> timer_records() {
  std::vector<TimerRecord> records;
  for_each_timer([&](const Node& node, const std::vector<std::string>& path) {
    const Totals& t = node.totals;
    records.push_back({path, t.count, t.seconds, t.count > 0 ? t.min : 0, t.max});
  });
  return records;
}

void timer_print() { timer_print(std::cout); }

void timer_print(std::ostream& stream) {
  std::ostringstream table;
  const auto row = [&](const std::string& name, const auto&... cells) {
    table << std::left << std::setw(36) << name << std::right << std::setprecision(4);
    ((table << ' ' << std::setw(11) << cells), ...) << '\n';
  };
  row("timer", "calls", "seconds", "min", "max");
  for (const TimerRecord& r : timer_records()) {
    row(std::string(2 * (r.path.size() - 1), ' ') + r.path.back(), r.count, r.seconds, r.min,
        r.max);
  }
  stream << table.str() << std::flush;
}

std::string timer_json() {
  std::string list;
  for (const TimerRecord& r : timer_records()) {
    std::string path;
    for (const std::string& label : r.path)
      path += text(path.empty() ? "" : ",", json_string(label));
    list += text(list.empty() ? "" : ",", "{\"path\":[", path, "],\"count\":", r.count,
                 ",\"seconds\":", r.seconds, ",\"min\":", r.min, ",\"max\":", r.max, "}");
  }
  return "[" + list + "]";
}

void timer_reset() {
  const std::scoped_lock lock(tree().mutex);
  tree().settle();
  prune(tree().root);
}

ScopedTimer::ScopedTimer(std::string_view label, Fence fence)
    : depth_(stack.size()), fence_(fence) {
  timer_start(label, fence);
}

/// Also stops timers that an exception left running inside this one.
ScopedTimer::~ScopedTimer() {
  wait_for_device(fence_);
  while (stack.size() > depth_) stop_innermost();
}

DeviceTimer::DeviceTimer(std::string_view label, const DefaultExec& exec)
    : exec_(exec), depth_(stack.size()) {
  timer_start(label, Fence::no);
  if (!detail::has_events) return;
  Running& own = stack.back();
  own.stream = detail::stream_of(exec);
  const std::scoped_lock lock(tree().mutex);
  own.span = tree().spans.open(own.node, own.stream);
}

DeviceTimer::~DeviceTimer() {
  static const std::string label = "squall::timer";
  if (ExecTraits<>::is_gpu && !detail::has_events) exec_.fence(label);
  while (stack.size() > depth_) stop_innermost();
}

}  // namespace squall
