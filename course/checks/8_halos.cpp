#include <checks/trial.hpp>

#include <8_halos.hpp>

#include <algorithm>

namespace squall::lesson {

void check_halos(Dice& /*dice*/) {
  struct Recorder {
    std::vector<std::string> calls;
    void start() { calls.emplace_back("start"); }
    void finish() { calls.emplace_back("finish"); }
  } halo;
  auto& calls = halo.calls;
  step(halo, [&] { calls.emplace_back("interior"); }, [&] { calls.emplace_back("edges"); });
  for (const char* name : {"start", "interior", "finish", "edges"})
    require(std::count(calls.begin(), calls.end(), name) == 1, name, " must be called once");
  const auto when = [&](const char* name) { return std::find(calls.begin(), calls.end(), name); };
  require(when("finish") < when("edges"), "the edges are computed before their halo has arrived");
  require(when("start") < when("interior"), "the interior is computed before the messages leave");
  require(when("interior") < when("finish"),
          "the rank waits for the messages while it could compute the interior");
}

const bool has_halos = add_check(8, check_halos);

}  // namespace squall::lesson
