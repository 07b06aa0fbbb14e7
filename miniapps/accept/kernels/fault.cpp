#include <accept/fault.hpp>

#include <squall/array/transfer.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <map>

namespace squall::accept {
namespace {

namespace tools = Kokkos::Tools::Experimental;

struct State {
  std::string kind;
  tools::EventSet others;
  std::map<const void*, std::uint64_t> targets;  // live allocations to corrupt, with their sizes
  std::string kernel;
  int sweeps = 0;
  Stopwatch watch;
};
State state;

/// Flips a bit in the middle of the significand of the largest of a block's first values. In a zero
/// or a tiny value, a flip would be rounded away and do no harm.
void corrupt(const void* block, std::uint64_t bytes) {
  constexpr std::uint64_t record = 256;  // Kokkos keeps its own record at the start of a block.
  if (bytes <= record) return;
  auto* const first =
      reinterpret_cast<std::uint64_t*>(static_cast<char*>(const_cast<void*>(block)) + record);
  const Array<std::uint64_t*> words(first, std::min<std::uint64_t>((bytes - record) / 8, 1 << 15));
  std::vector<std::uint64_t> values = to_vector(words);
  const auto by_magnitude = [](std::uint64_t a, std::uint64_t b) { return a << 1 < b << 1; };
  *std::max_element(values.begin(), values.end(), by_magnitude) ^= std::uint64_t{1} << 32;
  Array<std::uint64_t*, Kokkos::HostSpace>(values.data(), values.size()).deep_copy_to(words);
}

void on_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* block,
                   std::uint64_t bytes) {
  const std::string_view name = label;
  if (state.kind == "flip" ? name != "squall::weather::state" : !name.ends_with("::halo::outgoing"))
    return;
  state.targets[block] = bytes;
  state.sweeps = 0;
}

void on_release(Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/, const void* block,
                std::uint64_t /*bytes*/) {
  state.targets.erase(block);
}

void on_begin(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  state.kernel = label;
  state.watch = {};
}

/// Kokkos has fenced the device before it calls this.
void on_end(std::uint64_t /*id*/) {
  const std::string kernel = std::exchange(state.kernel, "");
  if (state.kind == "slow") {
    for (const double until = 3 * state.watch.seconds(); state.watch.seconds() < until;) {
    }
    return;
  }
  // The solver has two copies of the state, of which the next sweep reads one and replaces the
  // other.
  const bool due = state.kind == "flip"
                       ? kernel.starts_with("squall::weather::sweep") && ++state.sweeps == 3
                       : kernel.ends_with("::halo::pack");
  if (!due) return;
  for (const auto& [block, bytes] : state.targets) corrupt(block, bytes);
}

}  // namespace

Fault::Fault(const std::string& kind) {
  state = {kind, tools::get_callbacks(), {}, {}, 0, {}};
  tools::set_allocate_data_callback(on_allocation);
  tools::set_deallocate_data_callback(on_release);
  tools::set_begin_parallel_for_callback(on_begin);
  tools::set_begin_parallel_reduce_callback(on_begin);
  tools::set_end_parallel_for_callback(on_end);
  tools::set_end_parallel_reduce_callback(on_end);
}

Fault::~Fault() { tools::set_callbacks(state.others); }

}  // namespace squall::accept
