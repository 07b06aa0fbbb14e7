#include <accept/phases/soak_loads.hpp>

#include <squall/pool/device_pool.hpp>

namespace squall::accept {

SoakLoads::SoakLoads(const PhaseContext& context) : context_(context) {
  pool_trim();
  for (const Workload& workload : workloads(context.plan)) {
    if (workload.make_load == nullptr) continue;
    context.run_alone(text("setting up ", workload.name), [&](const Context& alone) {
      Prepared& prepared =
          all_.emplace_back(Prepared{workload, workload.make_load(context.plan, alone)});
      prepared.digest = prepared.load.repeat(seed_);  // The first is slow, so it is not timed.
      if (!prepared.load.checks_itself) return;
      prepared.began_wrong = prepared.digest != 0;
      prepared.digest = 0;
    });
  }
}

std::size_t SoakLoads::main() const {
  return std::find_if(all_.begin(), all_.end(), [](const Prepared& s) { return s.load.hot; }) -
         all_.begin();
}

void SoakLoads::set_seed(std::uint64_t seed) {
  if (std::exchange(seed_, seed) == seed) return;
  for (Prepared& prepared : all_) {
    if (prepared.load.uses_seed) prepared.digest.reset();
  }
}

void SoakLoads::repeat_for(Prepared& prepared, double seconds, Turn& turn) const {
  turn.wrong_repeats += std::exchange(prepared.began_wrong, false) ? 1 : 0;
  const Stopwatch watch;
  do {
    const std::uint64_t digest = prepared.load.repeat(seed_);
    turn.digest = prepared.digest.value_or(digest);
    prepared.digest = turn.digest;
    ++turn.repeats;
    turn.wrong_repeats += digest == turn.digest ? 0 : 1;
    context_.watchdog.tick();
  } while (watch.seconds() < seconds && !context_.stop_requested());
  turn.rate = prepared.load.work * static_cast<double>(turn.repeats) / watch.seconds();
}

std::vector<Turn> SoakLoads::run_steady(double seconds) {
  // The other loads draw less power, which matters most on a GPU.
  const double cool_seconds = (context_.plan.gpu ? 0.005 : 0.1) * seconds;
  auto hot_left =
      std::count_if(all_.begin(), all_.end(), [](const Prepared& s) { return s.load.hot; });
  std::vector<Turn> turns(all_.size());
  context_.run_alone("soak", [&](const Context&) {
    const Stopwatch watch;
    for (std::size_t n = 0; n < all_.size(); ++n) {
      const double left = seconds - watch.seconds();
      repeat_for(all_[n], all_[n].load.hot ? left / static_cast<double>(hot_left--) : cool_seconds,
                 turns[n]);
      all_[n].rates.push_back(turns[n].rate);
    }
  });
  return turns;
}

std::vector<Turn> SoakLoads::run_pulsed(int pulses, double seconds) {
  const double half = seconds / pulses / 2;
  std::vector<Turn> turns(all_.size());
  context_.begin("pulsed soak");
  for (int pulse = 0; pulse < pulses; ++pulse) {
    for (const Stopwatch rest; rest.seconds() < half && !context_.stop_requested();) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      context_.watchdog.tick();
    }
    context_.comm.barrier();
    repeat_for(all_[main()], half, turns[main()]);
  }
  return turns;
}

}  // namespace squall::accept
