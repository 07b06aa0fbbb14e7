#include <squall/app/detail/run_files.hpp>

#include <squall/app/detail/usage.hpp>
#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>

#include <algorithm>
#include <iostream>

namespace squall {
namespace {

bool lists(const std::vector<std::string>& keys, const std::string& key) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

bool may_be_one_file(const Program& program, const std::string& output, const std::string& input) {
  return std::any_of(program.in_place.begin(), program.in_place.end(), [&](const InPlace& pair) {
    return pair.output == output && pair.input == input;
  });
}

}  // namespace

std::vector<std::string> inputs_of(const Program& program, const Settings& settings) {
  std::vector<std::string> keys = program.reads;
  std::erase_if(keys, [&](const std::string& key) { return !settings.has(key); });
  for (const Option& option : program.options) {
    if (option.may_be_number && parse_real(settings.detached().string(option.name)))
      std::erase(keys, option.name);
  }
  return keys;
}

std::vector<std::string> outputs_of(const Program& program, const Settings& settings) {
  std::vector<std::string> keys = program.writes;
  keys.insert(keys.end(), {"output", "report"});
  std::erase_if(keys, [&](const std::string& key) { return !settings.has(key); });
  return keys;
}

void require_distinct_files(const Program& program, const Settings& settings) {
  std::vector<std::pair<std::string, std::string>> files{{"deck", settings.deck_path()}};
  for (const std::string& key : inputs_of(program, settings))
    files.emplace_back(key, settings.input_path(key));
  for (const std::string& key : outputs_of(program, settings)) {
    const std::string path = settings.string(key);
    const std::pair<std::string, std::string> partial{"unfinished " + key, partial_name(path)};
    for (const auto& other : files) {
      if (!may_be_one_file(program, key, other.first)) require_distinct({other, {key, path}});
      require_distinct({other, partial});
    }
    files.insert(files.end(), {{key, path}, partial});
  }
}

std::list<FileLock> lock_files(const Program& program, const Settings& settings,
                               const Communicator& comm) {
  const std::vector<std::string> keys = outputs_of(program, settings);
  std::list<FileLock> locks;
  comm.on_root([&] {
    for (const std::string& key : keys) require_writable(key, settings.string(key));
    require_distinct_files(program, settings);
    for (const std::string& key : keys) {
      if (locks.emplace_back(key, settings.string(key)).is_held()) continue;
      std::cerr << text("warning: ", settings.string(key),
                        " cannot be locked on its file system, so ",
                        "nothing stops another run from writing it too\n");
    }
  });
  for (const std::string& key : keys) {
    if (key == "output" || lists(program.in_netcdf, key)) {
      prove_netcdf_writable(comm, settings.string(key));
    } else {
      comm.on_root([&] { prove_text_writable(key, settings.string(key)); });
    }
  }
  return locks;
}

}  // namespace squall
