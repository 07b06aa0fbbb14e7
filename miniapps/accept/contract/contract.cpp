#include <accept/contract/contract.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/app/cli/toml.hpp>
#include <squall/io/files.hpp>
#include <squall/runtime/table.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

namespace squall::accept {
namespace {

std::string key_of(std::string word) {
  word = plain_word(word);
  std::ranges::replace(word, '-', '_');
  return word;
}

/// Whether a part of a contract is about another program's run.
bool is_rating(const std::string& part) { return part == "suite" || part == "hpcg"; }

class ContractReader {
public:
  ContractReader(const Toml& file, std::string path) : path_(std::move(path)) {
    for (const Toml& entry : file.items) {
      if (key_of(entry.key) == "format" && number(entry) != 1)
        reject(entry, "is later than this release reads");
    }
    for (const Toml& entry : file.items) {
      if (key_of(entry.key) == "level") contract_.level = choice(entry, {"quick", "full"});
    }
    if (!contract_.level.empty()) level_ = {{"level", contract_.level}};
    require_known(file, {"format", "title", "level", "nodes_percent", "soak_minutes", "require",
                         "node", "links", "collectives", "storage", "suite", "hpcg"});
    for (const Toml& entry : file.items) read_entry(entry);
    const auto is_counted = [](const NodeKind& kind) { return kind.count > 0; };
    require(!contract_.clauses.empty() || std::ranges::any_of(contract_.kinds, is_counted), path_,
            ": the contract promises nothing; give it a clause");
    const auto place = [](const Clause& clause) {
      return std::pair(clause.kind.value_or(SIZE_MAX),
                       std::ranges::find(quantities(), clause.quantity.name, &Quantity::name));
    };
    std::ranges::sort(contract_.clauses, {}, place);
  }

  const Contract& contract() const { return contract_; }

private:
  [[noreturn]] void reject(const Toml& entry, const std::string& why) const {
    fail(path_, ':', entry.line, ": ", printable(entry.key), ' ', why);
  }

  void require_known(const Toml& table, const std::vector<std::string>& keys) const {
    if (table.kind != Toml::Kind::table) reject(table, "must be a table");
    std::set<std::string> seen;
    for (const Toml& entry : table.items) {
      require(std::ranges::count(keys, key_of(entry.key)) > 0, path_, ':', entry.line,
              ": unknown key \"", printable(entry.key), '"', suggestion(entry.key, keys));
      if (!seen.insert(key_of(entry.key)).second) reject(entry, "is given twice");
    }
  }

  double number(const Toml& entry) const {
    const double value = number_of(entry.value).value_or(0);
    if (std::holds_alternative<bool>(entry.value) || !(value > 0) || !std::isfinite(value))
      reject(entry, "must be a number above 0, without quotes");
    return value;
  }

  std::int64_t whole(const Toml& entry) const {
    if (number(entry) != std::floor(number(entry))) reject(entry, "must be a whole number");
    if (number(entry) > 1e15) reject(entry, "is too large");
    return static_cast<std::int64_t>(number(entry));
  }

  std::string string(const Toml& entry) const {
    if (!std::holds_alternative<std::string>(entry.value)) reject(entry, "must be quoted text");
    return value_text(entry.value);
  }

  std::string choice(const Toml& entry, const std::vector<std::string>& choices) const {
    std::string word = key_of(string(entry));
    if (std::ranges::count(choices, word) == 0)
      reject(entry, text("cannot be \"", printable(word), "\"; choose from ", comma_list(choices)));
    return word;
  }

  std::vector<Toml> items_of(const Toml& entry) const {
    if (entry.kind != Toml::Kind::list) reject(entry, "must be a list, in square brackets");
    std::vector<Toml> items = entry.items;
    for (Toml& item : items) item.key = entry.key;
    return items;
  }

  void read_entry(const Toml& entry) {
    const std::string key = key_of(entry.key);
    if (key == "title") contract_.title = string(entry);
    if (key == "nodes_percent") contract_.nodes_percent = number(entry);
    if (contract_.nodes_percent > 100) reject(entry, "must be at most 100");
    if (contract_.nodes_percent <= 1)
      reject(entry, "is in per cent; for 0.98 of the nodes, write 98");
    if (key == "soak_minutes")
      contract_.clauses.push_back({quantity_of("soak_seconds"), key, number(entry), level_});
    if (key == "require") read_required(entry);
    if (key == "node") read_kinds(entry);
    if (key == "links" || key == "collectives" || key == "storage")
      read_table(entry, key, {key}, {"ranks", "nodes", "ranks_per_node"});
    if (key == "suite")
      read_table(entry, key, {key}, {"size", "scaling", "version", "ranks", "nodes"});
    if (key == "hpcg") read_table(entry, key, {key}, {"run", "nx", "ny", "nz", "ranks", "nodes"});
  }

  void read_required(const Toml& list) {
    std::vector<std::string> checks;
    for (const Quantity& quantity : quantities()) {
      if (quantity.part == "require") checks.push_back(quantity.name);
    }
    std::set<std::string> names;
    for (const Toml& item : items_of(list)) names.insert(choice(item, checks));
    // A check at the full level does all that the quick one does.
    const Fields conditions = contract_.level == "full" ? level_ : Fields();
    for (const std::string& name : names)
      contract_.clauses.push_back({quantity_of(name), "require." + name, true, conditions});
  }

  void read_kinds(const Toml& node) {
    constexpr std::size_t most_kinds = 100;
    const auto is_table = [](const Toml& entry) { return entry.kind == Toml::Kind::table; };
    const bool several = is_table(node) && std::ranges::any_of(node.items, is_table);
    if (several && !std::ranges::all_of(node.items, is_table))
      reject(node, "has both keys and kinds; put each key into a table such as [node.gpu]");
    if (node.items.size() > most_kinds)
      reject(node, text("has more than ", most_kinds, " entries"));
    for (const Toml& table : several ? node.items : std::vector{node}) {
      contract_.kinds.push_back({several ? table.key : ""});
      read_table(table, several ? "node." + table.key : "node", {"contents", "rates"},
                 {"ranks_per_node", "threads", "hosts", "count"}, contract_.kinds.size() - 1);
    }
  }

  std::string pattern(const Toml& item) const {
    if (string(item).find_first_of("[]\\,") != std::string::npos)
      reject(item, "takes names with * and ?, such as \"gpu*\", and no ranges");
    return string(item);
  }

  /// A rating means nothing without the size of the problem and that of the job.
  void require_scale(const Toml& table, const std::string& name,
                     const std::map<std::string, Value>& stated) const {
    const bool has_job = stated.contains("ranks") || stated.contains("nodes");
    if (name == "suite" && !(has_job && stated.contains("size")))
      reject(table, "has a score, which needs its size, and its ranks or nodes");
    if (name != "hpcg") return;
    if (!has_job) reject(table, "has a rating, which needs its ranks or nodes");
    if (value_text(stated.at("run")) == "any" &&
        !(stated.contains("nx") && stated.contains("ny") && stated.contains("nz")))
      reject(table, "takes any run, and so needs nx, ny and nz");
  }

  /// The table has the `keys`, and those of the quantities of these `parts`.
  void read_table(const Toml& table, const std::string& name, const std::set<std::string>& parts,
                  std::vector<std::string> keys, std::optional<std::size_t> kind = {}) {
    for (const Quantity& quantity : quantities()) {
      if (parts.contains(quantity.part)) keys.push_back(quantity.key);
    }
    require_known(table, keys);
    std::map<std::string, Value> stated;
    if (name == "suite") stated["scaling"] = std::string("weak");
    if (name == "hpcg") stated["run"] = std::string("full");
    std::vector<Clause> clauses;
    for (const Toml& entry : table.items) {
      const std::string key = key_of(entry.key);
      const auto quantity = std::ranges::find_if(quantities(), [&](const Quantity& each) {
        return each.key == key && parts.contains(each.part);
      });
      if (quantity != quantities().end()) {
        clauses.push_back({*quantity, text(name, '.', key), limit_of(entry, *quantity), {}, kind});
      } else if (key == "hosts") {
        for (const Toml& item : items_of(entry))
          contract_.kinds.back().hosts.push_back(pattern(item));
      } else if (key == "size") {
        stated[key] = choice(entry, {"small", "medium", "large"});
      } else if (key == "scaling") {
        stated[key] = choice(entry, {"weak", "strong"});
      } else if (key == "run") {
        stated[key] = choice(entry, {"full", "any"});
      } else if (key == "count") {
        contract_.kinds.back().count = whole(entry);
      } else {
        stated[key] = whole(entry);
      }
    }
    if (!clauses.empty()) require_scale(table, name, stated);
    if (name == "hpcg" && value_text(stated["run"]) == "any") stated.erase("run");
    Fields conditions = is_rating(name) ? Fields() : level_;
    for (const std::string& key : keys) {
      if (stated.contains(key)) conditions.emplace_back(key, stated[key]);
    }
    for (Clause& clause : clauses) {
      if (clause.quantity.is_speed()) clause.conditions = conditions;
      contract_.clauses.push_back(clause);
    }
  }

  Value limit_of(const Toml& entry, const Quantity& quantity) const {
    if (quantity.is_limit_on_errors() && entry.value == Value(std::int64_t{0})) return 0.0;
    if (!quantity.is_text()) return number(entry);
    std::string words = string(entry);
    if (spaced_words(words) == " ") reject(entry, "has no word in it");
    const bool is_version = quantity.rule == "version";
    const auto has = [&](const char* sign) { return words.find(sign) != std::string::npos; };
    const bool compares =
        std::ranges::any_of(std::array{"<", ">", "=", "≥", "≤"}, has) || (is_version && has("+"));
    if (compares && !(is_version && least_version(words)))
      reject(entry, is_version ? R"(takes a version such as "580", or a least one as in ">= 570")"
                               : "takes the words of a name, and no comparison");
    return words;
  }

  std::string path_;
  Fields level_;
  Contract contract_;
};

}  // namespace

std::string spaced_words(const std::string& name) {
  std::string words = " ";
  for (const char letter : plain_word(name) + ' ') {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      words += letter;
    } else if (!words.ends_with(' ')) {
      words += ' ';
    }
  }
  return words;
}

std::optional<Version> version_in(const std::string& words) {
  Version version;
  std::istringstream parts(words);
  for (std::string part; std::getline(parts, part, '.');) {
    const std::optional<std::int64_t> number = parse_integer(part);
    if (!number || *number < 0) return std::nullopt;
    version.push_back(*number);
  }
  return version.empty() ? std::nullopt : std::optional(version);
}

std::optional<Version> least_version(std::string words) {
  std::erase(words, ' ');
  return words.starts_with(">=") ? version_in(words.substr(2)) : std::nullopt;
}

Contract parse_contract(const std::string& content, const std::string& path) {
  return ContractReader(parse_toml("contract", content, path), path).contract();
}

Contract read_contract(const std::string& path) {
  return parse_contract(read_text("contract", path, 1 << 20), path);
}

Contract without_ratings(Contract contract) {
  std::erase_if(contract.clauses, [](const Clause& each) { return is_rating(each.quantity.part); });
  return contract;
}

}  // namespace squall::accept
