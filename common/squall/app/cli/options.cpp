#include <squall/app/cli/options.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>

namespace squall {

CommandLine parse_command_line(const std::vector<Option>& options,
                               const std::vector<std::string>& words) {
  CommandLine line;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with('-')) {
      require(line.deck_path.empty() && !word->empty(), "unexpected argument \"", *word,
              "\": only one deck may be given, and every other value follows its flag");
      line.deck_path = *word;
      continue;
    }
    const std::size_t equals = word->find('=');
    const std::string flag = *word == "-h" ? "--help" : word->substr(0, equals);
    const auto option = std::find_if(options.begin(), options.end(),
                                     [&](const Option& o) { return "--" + o.name == flag; });
    if (option == options.end()) {
      const std::string name = flag.substr(std::min(flag.size(), flag.find_first_not_of('-')));
      fail("unknown flag ", flag, suggestion(name, names_of(options), "--"));
    }

    std::string value = "true";
    if (equals != std::string::npos) {
      value = word->substr(equals + 1);
    } else if (!option->value.empty()) {
      ++word;
      require(word != words.end() && !word->starts_with("--"), flag,
              " needs a value: ", option->value);
      value = *word;
    }
    Setting& setting = line.flags[option->name];
    if (!option->repeatable) setting.values.clear();  // The last one wins, as scripts expect.
    setting.values.push_back(value);
    setting.origin = flag;
  }
  return line;
}

std::vector<Option> with_effect(Effect effect, std::vector<Option> options) {
  for (Option& option : options) option.effect = effect;
  return options;
}

std::vector<Option> joined(const std::vector<std::vector<Option>>& lists) {
  std::vector<Option> all;
  for (const std::vector<Option>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

std::string describe_options(const std::vector<Option>& options) {
  std::string all;
  for (const auto& [effect, heading] :
       {std::pair{Effect::answer, "These decide the answer:\n"},
        {Effect::checks, "These decide what is checked, and leave the answer as it is:\n"},
        {Effect::none, "These leave the answer and the checks as they are:\n"}}) {
    std::string lines;
    for (const Option& option : options) {
      if (option.effect != effect) continue;
      std::string left = "  --" + option.name + " " + option.value;
      left.resize(std::max<std::size_t>(left.size() + 1, 30), ' ');
      lines += left + option.help + '\n';
    }
    if (!lines.empty()) all += heading + lines;
  }
  return all;
}

}  // namespace squall
