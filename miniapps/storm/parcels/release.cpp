#include <storm/parcels/release.hpp>

#include <squall/simulation/identity.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <sstream>

namespace squall::storm {
namespace {

constexpr std::int64_t most_parcels = 1'000'000'000'000'000;

std::array<double, 6> read_box(const Settings& s, const Problem& p) {
  std::vector<double> numbers;
  for (const std::string& entry : s.list("parcel-box")) {
    std::istringstream items(entry);
    for (std::string item; std::getline(items, item, ',');)
      numbers.push_back(parse_real(item).value_or(NAN));
  }
  const auto is_span = [&](std::size_t n) { return numbers[2 * n] <= numbers[2 * n + 1]; };
  if (numbers.size() != 6 || !is_span(0) || !is_span(1) || !is_span(2))
    s.reject_value("parcel-box",
                   "must be X0,X1,Y0,Y1,Z0,Z1 in metres, with the lower of each pair first");
  std::array<double, 6> box{};
  for (std::size_t n = 0; n < box.size(); ++n) {
    box[n] = numbers[n];
    const double extent = p.extent(along_x - static_cast<int>(n / 2));
    if (box[n] < 0 || box[n] > extent)
      s.reject("parcel-box", text("lies outside the domain, whose ", "xyz"[n / 2], " is from 0 to ",
                                  extent, " m"));
  }
  return box;
}

}  // namespace

Fields Release::fields() const {
  if (count == 0) return {};
  Fields all{{"parcels", count}};
  if (box) all.emplace_back("parcel_box", fmt::format("{}", fmt::join(*box, ",")));
  if (!table.checksum.empty()) all.emplace_back("parcel_checksum", table.checksum);
  return all;
}

std::vector<Option> parcel_options() {
  return {
      {.name = "parcels",
       .value = "N|FILE",
       .help = "release so many parcels, or those of a table of x, y and z",
       .may_be_number = true},
      {"parcel-box", "X0,X1,Y0,Y1,Z0,Z1", "through which N parcels are spread (the domain)", true},
      {"parcel-output", "FILE", "write their trajectories, at the times of the output", false,
       Effect::none}};
}

Release read_release(const Settings& settings, const Problem& problem, const RunPlan& plan,
                     const Sources& sources) {
  const Settings& given = sources.given;
  const Settings stored({},
                        sources.header
                            ? settings_of_identity(sources.header->identity, plan.continued())
                            : Settings::Layer(),
                        "");
  Release release;
  if (settings.has("parcels") && !parse_real(settings.string("parcels"))) {
    given.unused("parcel-box", {"parcels"}, "has no effect on the parcels of a table");
    if (!sources.ranks) return {.count = 1};  // The file is read once the job has its ranks.
    release.table =
        scan_table(settings.input_path("parcels"), problem, *sources.ranks, settings.notes());
    release.count = release.table.rows;
  } else {
    release.count = settings.integer("parcels", 0, 0, most_parcels);
    if (release.count == 0) given.unused("parcel-box", {"parcels"}, "needs --parcels N");
    if (release.count > 0 && settings.has("parcel-box")) release.box = read_box(settings, problem);
    if (!given.has("parcels") && !given.has("parcel-box"))
      release.table.checksum = stored.string("parcel-checksum");
  }
  if (release.count == 0 && !plan.particle_output.empty())
    settings.reject("parcel-output", "needs --parcels");
  if (!sources.header) return release;

  const Settings own({}, settings_of_identity(identity_of(release.fields()), ""), "");
  release.is_new = std::ranges::any_of(Release::names(), [&](const std::string& name) {
    return own.string(plain_word(name)) != stored.string(plain_word(name));
  });
  if (release.is_new && plan.restart.empty() && stored.has("parcels"))
    settings.notes().ignored("the parcels of ", plan.branch,
                             ", since this branch has a release of its own");
  return release;
}

}  // namespace squall::storm
