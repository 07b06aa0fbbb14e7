#include <accept/fault.hpp>

#include <squall/array/transfer.hpp>
#include <squall/runtime/table.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <thread>

namespace squall::accept {

namespace tools = Kokkos::Tools::Experimental;

/// What a fault has seen of the process.
struct Observed {
  double speed;  // the share of it that a slow rank keeps
  double soak_seconds;
  std::map<const void*, Array<std::uint64_t*>> targets{};  // live allocations to corrupt
  int sweeps = 0;                                          // since the last of them was made
  std::string kernel{};                                    // the one that has just ended
  Stopwatch watch{};                                       // since it began
  bool coupled = false;                                    // the coupled run has begun
  std::optional<Stopwatch> soak{};  // since the soak began, until it is struck
};

struct FaultKind {
  const char* name;
  std::string_view target;  ///< how the labels of the allocations to corrupt end, if there are any
  void (*after_kernel)(Observed&);  ///< Kokkos has fenced the device before this
  Verdict verdict;
  bool needs_other_ranks = false;
};

namespace {

/// The first values of a block, among which a fault strikes.
Array<std::uint64_t*> first_words(const void* block, std::uint64_t bytes) {
  constexpr std::uint64_t record = 256;  // Kokkos keeps its own record at the start of a block.
  if (bytes <= record) return {};
  auto* const first =
      reinterpret_cast<std::uint64_t*>(static_cast<char*>(const_cast<void*>(block)) + record);
  return Array<std::uint64_t*>(first, std::min<std::uint64_t>((bytes - record) / 8, 1 << 15));
}

void overwrite(const Array<std::uint64_t*>& words, std::vector<std::uint64_t>& values) {
  Array<std::uint64_t*, Kokkos::HostSpace>(values.data(), values.size()).deep_copy_to(words);
}

/// Flips a bit in the middle of the significand of the largest value. In a zero or a tiny value, a
/// flip would be rounded away and do no harm.
void corrupt(const Array<std::uint64_t*>& words) {
  std::vector<std::uint64_t> values = to_vector(words);
  const auto by_magnitude = [](std::uint64_t a, std::uint64_t b) { return a << 1 < b << 1; };
  *std::max_element(values.begin(), values.end(), by_magnitude) ^= std::uint64_t{1} << 32;
  overwrite(words, values);
}

void corrupt_targets(const Observed& seen) {
  for (const auto& [block, words] : seen.targets) corrupt(words);
}

/// The solver has two copies of the state, of which the next sweep reads one and replaces the
/// other.
void flip_state(Observed& seen) {
  if (seen.kernel.starts_with("squall::weather::sweep") && ++seen.sweeps == 3)
    corrupt_targets(seen);
}

void flip_message(Observed& seen) {
  if (seen.kernel.ends_with("::halo::pack")) corrupt_targets(seen);
}

void flip_product(Observed& seen) {
  if (seen.kernel == "squall::accept::product") corrupt_targets(seen);
}

void slow_down(Observed& seen) {
  for (const double until = seen.watch.seconds() / seen.speed; seen.watch.seconds() < until;) {
  }
}

void stick_bit(Observed& seen) {
  if (seen.kernel != "squall::accept::fill") return;
  for (const auto& [block, words] : seen.targets) {
    std::vector<std::uint64_t> values = to_vector(words);
    values[0] |= 1;
    overwrite(words, values);
  }
}

void flip_once(Observed& seen) {
  const bool due = seen.soak && seen.soak->seconds() >= seen.soak_seconds / 2;
  if (!due || seen.kernel != "squall::accept::burn::start") return;
  seen.soak.reset();
  corrupt_targets(seen);
}

void hang(Observed& seen) {
  while (seen.coupled) std::this_thread::sleep_for(std::chrono::seconds(1));
}

void die(Observed& seen) {
  if (seen.coupled) std::_Exit(static_cast<int>(Verdict::incomplete));
}

constexpr std::array<FaultKind, 8> fault_kinds{
    {{"flip", "squall::weather::state", flip_state, Verdict::wrong},
     {"slow", "", slow_down, Verdict::slow},
     {"link", "::halo::outgoing", flip_message, Verdict::wrong, true},
     {"memory", "squall::accept::memory", stick_bit, Verdict::wrong},
     {"product", "squall::accept::product::result", flip_product, Verdict::wrong},
     {"transient", "squall::accept::burn::values", flip_once, Verdict::wrong},
     {"hang", "", hang, Verdict::incomplete},
     {"die", "", die, Verdict::incomplete, true}}};

}  // namespace

struct Fault::Hooks {
  /// Kokkos Tools gives its callbacks no argument of ours, so they find the one fault through this.
  static inline Hooks* active = nullptr;

  const FaultKind& kind;
  Observed seen;
  tools::EventSet earlier = tools::get_callbacks();

  static void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label,
                            const void* block, std::uint64_t bytes) {
    const std::string_view target = active->kind.target;
    if (target.empty() || !std::string_view(label).ends_with(target)) return;
    const Array<std::uint64_t*> words = first_words(block, bytes);
    if (words.size() == 0) return;
    // Otherwise the largest value could be stale data in the padding of a row, which nothing reads.
    Kokkos::deep_copy(words, 0);
    active->seen.targets[block] = words;
    active->seen.sweeps = 0;
  }

  static void on_release(Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/,
                         const void* block, std::uint64_t /*bytes*/) {
    active->seen.targets.erase(block);
  }

  static void on_region(const char* label) {
    if (label == std::string_view("coupled steps")) active->seen.coupled = true;
    if (label == std::string_view("soak rounds")) active->seen.soak.emplace();
  }

  static void on_begin(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
    active->seen.kernel = label;
    active->seen.watch = {};
  }

  static void on_end(std::uint64_t /*id*/) { active->kind.after_kernel(active->seen); }
};

Fault::Fault(const Injection& injection, double soak_seconds)
    : hooks_(
          new Hooks{find_entry(fault_kinds, injection.kind, "fault"),
                    {injection.percent ? 1 - *injection.percent / 100 : 1.0 / 3, soak_seconds}}) {
  Hooks::active = hooks_.get();
  tools::set_allocate_data_callback(Hooks::on_allocation);
  tools::set_deallocate_data_callback(Hooks::on_release);
  tools::set_push_region_callback(Hooks::on_region);
  tools::set_begin_parallel_for_callback(Hooks::on_begin);
  tools::set_begin_parallel_reduce_callback(Hooks::on_begin);
  tools::set_end_parallel_for_callback(Hooks::on_end);
  tools::set_end_parallel_reduce_callback(Hooks::on_end);
}

Fault::~Fault() {
  tools::set_callbacks(hooks_->earlier);
  Hooks::active = nullptr;
}

std::vector<std::string> Fault::kinds() { return names_of(fault_kinds); }

bool Fault::needs_other_ranks(const std::string& kind) {
  return find_entry(fault_kinds, kind, "fault").needs_other_ranks;
}

Verdict Fault::verdict_for(const std::string& kind) {
  return find_entry(fault_kinds, kind, "fault").verdict;
}

}  // namespace squall::accept
