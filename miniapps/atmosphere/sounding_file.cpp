#include <atmosphere/sounding_file.hpp>

#include <atmosphere/table_words.hpp>

#include <squall/io/files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace squall::atmosphere {
namespace {

constexpr std::size_t most_levels = 20000;

void require_number_or_nan(const std::string& word, const char* what) {
  const std::string plain = plain_word(word.substr(word.find_first_of("+-") == 0 ? 1 : 0));
  if (plain != "nan" && plain != "inf") number_in(word, what, -HUGE_VAL, HUGE_VAL, "");
}

void require_columns(const std::vector<std::string>& words, std::size_t count,
                     const char* meaning) {
  require(words.size() == count, "it has ", words.size() < count ? "only " : "", words.size(),
          " numbers, and must hold ", meaning);
}

class SoundingParser {
public:
  SoundingParser(std::string content, std::string name, Columns used)
      : name_(std::move(name)), uses_all_(used == Columns::all) {
    for (std::size_t n = 0; n < content.size(); ++n) {
      if (content[n] == '\r') content[n] = content[n + 1] == '\n' ? ' ' : '\n';
    }
    std::istringstream lines(content);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      try {
        const std::vector<std::string> words = words_of(without_comment(line));
        if (words.empty()) continue;
        levels_.empty() ? add_ground(words) : add_level(words);
        line_numbers_.resize(levels_.size(), number);
      } catch (const Error& error) {
        fail(name_, ':', number, ": ", error.what());
      }
    }
    require(levels_.size() > 1, "the sounding ", name_, " has no level above the ground");
  }

  Sounding sounding() const { return {millibars_, levels_}; }

  /// Throws for a theta that can only be the mark for a missing value.
  void require_no_marks() const {
    const Sounding all = sounding();
    const auto temperature = [&](std::size_t n) {
      return levels_[n].theta * all.exner_at(levels_[n].z);
    };
    for (std::size_t n = 0; n < levels_.size(); ++n) {
      const double theta = levels_[n].theta;
      const bool is_nines = theta == 999 || theta == 999.9 || theta == 999.99;
      const bool is_mark = (is_nines && (n == 0 || levels_[n - 1].theta < 750)) ||
                           temperature(n) > 2 * temperature(0);
      require(!is_mark, name_, ':', line_numbers_[n], ": theta is ", theta,
              ", which is far too hot and seems to mark a missing value; remove the level");
    }
  }

  /// Air whose theta falls with height overturns, so only a thin layer on hot ground is like that.
  void require_potential_temperature() const {
    constexpr double surface_layer = 200;   // in metres
    constexpr double slight_lapse = 0.002;  // in K/m; the temperature falls three times as fast
    constexpr double largest_fall = 6;      // in K, beyond that lapse
    const auto raised = [](const Sounding::Level& level) {
      return level.theta + slight_lapse * level.z;
    };
    Sounding::Level warmest = sounding().at(surface_layer);
    for (std::size_t n = 0; n < levels_.size(); ++n) {
      const Sounding::Level& level = levels_[n];
      if (level.z <= surface_layer) continue;
      require(raised(warmest) - raised(level) <= largest_fall, name_, ':', line_numbers_[n],
              ": theta falls from ", warmest.theta, " K at ", warmest.z, " m to ", level.theta,
              " K at ", level.z,
              " m, as in no real air. It seems to be the temperature, and must "
              "be the potential temperature");
      if (raised(level) > raised(warmest)) warmest = level;
    }
  }

  /// No air has less than this at the ground, unless it has none.
  void require_grams() const {
    const double most = std::ranges::max(levels_, {}, &Sounding::Level::vapour).vapour;
    require(most == 0 || most >= 0.05, name_, ": the mixing ratio is at most ", most,
            ", and seems to be in kg/kg; give it in g/kg");
  }

  void account(const Notes& notes) const {
    if (!uses_all_)
      notes.ignored("the moisture and v of ", name_, ", since the flow is dry and in one plane");
    if (ground_theta_ != levels_[0].theta) {
      notes.ignored("theta in the first line of ", name_, ", since its level at 0 m gives ",
                    levels_[0].theta, " K");
    }
    if (ground_vapour_ != levels_[0].vapour) {
      notes.ignored("the mixing ratio in the first line of ", name_,
                    ", since its level at 0 m gives ", levels_[0].vapour, " g/kg");
    }
    if (const double first = first_height_.value_or(0); first > 0) {
      notes.assumed("below the first level of ", name_, ", at ", first,
                    " m, the wind is a constant ", levels_[0].wind,
                    uses_all_ ? text(", ", levels_[0].wind_y) : "", " m/s");
    }
  }

private:
  double if_used(const std::string& word, const char* what, double least, double most,
                 const char* units) const {
    if (uses_all_) return number_in(word, what, least, most, units);
    require_number_or_nan(word, what);
    return 0;
  }

  double vapour_in(const std::string& word) const {
    return if_used(word, "the mixing ratio", 0, 50, "g/kg");
  }

  void add_ground(const std::vector<std::string>& words) {
    millibars_ = number_in(words[0], "the pressure at the ground", 100, 2000, "mb");
    require_columns(words, 3, "the pressure, theta and mixing ratio at the ground");
    ground_theta_ = number_in(words[1], "theta", 100, 1000, "K");
    ground_vapour_ = vapour_in(words[2]);
    levels_.push_back({0, ground_theta_, 0, 0, ground_vapour_});
  }

  void add_level(const std::vector<std::string>& words) {
    const double z = number_in(words[0], "the height", 0, 1e6, "m");
    require_columns(words, 5, "height, theta, mixing ratio, u and v");
    const Sounding::Level level{z, number_in(words[1], "theta", 100, 1e5, "K"),
                                number_in(words[3], "u", -300, 300, "m/s"),
                                if_used(words[4], "v", -300, 300, "m/s"), vapour_in(words[2])};
    if (!first_height_) {
      first_height_ = z;
      levels_[0].wind = level.wind;  // The first line of the file has none.
      levels_[0].wind_y = level.wind_y;
      if (z == 0) levels_[0] = level;
    }
    if (level == levels_.back()) return;
    require(z > levels_.back().z, "the height ", z, " is not above the one before, ",
            levels_.back().z);
    levels_.push_back(level);
    require(levels_.size() <= most_levels + 1, "a sounding may have at most ", most_levels,
            " levels");
  }

  std::string name_;
  bool uses_all_;
  double millibars_ = 0;
  double ground_vapour_ = 0;
  double ground_theta_ = 0;
  std::optional<double> first_height_;
  std::vector<Sounding::Level> levels_;
  std::vector<int> line_numbers_;
};

}  // namespace

Sounding read_sounding(const Settings& settings, const std::optional<Communicator>& ranks,
                       Columns used) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  const std::string path = settings.input_path("sounding");
  if (path.empty()) return {};
  const Communicator comm = ranks.value_or(Communicator::without_mpi());
  std::string content;
  comm.on_root([&] { content = read_text("sounding", path, most_bytes); });
  content = comm.broadcast(content);
  try {
    return parse_sounding(content, path, settings.notes(), used);
  } catch (const Error& error) {
    throw BadValue(error.what());
  }
}

Sounding parse_sounding(const std::string& content, const std::string& name, const Notes& notes,
                        Columns used) {
  const SoundingParser parser(content, name, used);
  parser.require_grams();
  parser.require_no_marks();
  parser.require_potential_temperature();
  parser.account(notes);
  return parser.sounding();
}

Sounding parse_stored_sounding(const std::string& content, const std::string& name, Columns used) {
  return SoundingParser(content, name, used).sounding();
}

std::string sounding_text(const Sounding& sounding) {
  const Sounding::Level& ground = sounding.levels()[0];
  std::string lines = fmt::format("{} {} {}\n", sounding.millibars(), ground.theta, ground.vapour);
  for (const Sounding::Level& level : sounding.levels())
    lines += fmt::format("{} {} {} {} {}\n", level.z, level.theta, level.vapour, level.wind,
                         level.wind_y);
  return lines;
}

}  // namespace squall::atmosphere
