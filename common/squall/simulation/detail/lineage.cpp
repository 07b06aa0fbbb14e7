#include <squall/simulation/detail/lineage.hpp>

#include <array>

namespace squall::detail {
namespace {

constexpr std::array<const char*, 3> words_for_bits{"portable", "unknown", "of-platform"};

}  // namespace

Bits carried_bits(const Settings& carried) {
  if (carried.has("stepped-by"))  // Some checkpoints of version 0.2 name the variant instead.
    return carried.string("stepped-by") == "tuned" ? Bits::portable : Bits::of_platform;
  if (!carried.has("bits")) return Bits::unknown;
  const std::string word = carried.choice("bits", {words_for_bits.begin(), words_for_bits.end()});
  return Bits(std::ranges::find(words_for_bits, word) - words_for_bits.begin());
}

NamedTotals carried_totals(const Settings& carried, NamedTotals totals) {
  for (auto& [name, value] : totals) value = carried.real(plain_word(name), value, -1e300, 1e300);
  return totals;
}

Fields lineage_to_carry(Bits bits, const NamedTotals& initial) {
  Fields all{{"bits", words_for_bits[static_cast<int>(bits)]}};
  for (const auto& [name, value] : initial) all.emplace_back(plain_word(name), value);
  return all;
}

Check check_digest(const KnownDigest& known, Bits bits, bool has_other_origin,
                   const Result& result) {
  const auto skipped = [](const std::string& why) { return Check::skipped("digest", why); };
  if (!known.obstacle.empty()) return skipped(known.obstacle);
  if (result.metric("finished") == 0) return skipped("the run stopped early");
  if (known.is_decks && has_other_origin)
    return skipped("the simulation is a branch, or began with another file");
  if (known.is_decks && bits == Bits::of_platform)
    return skipped("kernels whose bits depend on the platform have taken steps");
  if (known.is_decks && bits == Bits::unknown && result.digest != known.value)
    return skipped("it differs, but the checkpoint does not say which kernels took its steps");
  return Check::known_digest(result.digest, known.value);
}

}  // namespace squall::detail
