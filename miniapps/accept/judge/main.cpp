// squall-judge gives squall-report the rules of squall-accept, so that each is written once. It
// needs neither Kokkos nor MPI, and so runs on any login node. Each line of its input is a question
// in JSON, and it answers each in a line. A contract comes first, in a line of its own.
//
//   squall-judge contract FILE   {"names", "facts"} -> {"kind"}
//                                {"facts"} -> {"results", "memory_share", "is_too_light"}
//   squall-judge peers           {"rates", "crowded", "tolerance"} -> {"median", ...} or null
//
// There is a result for each clause. It is the value and whether that keeps the clause, or else why
// the facts do not decide it.

#include <accept/contract/clause.hpp>
#include <accept/judging/floors.hpp>
#include <accept/judging/standard.hpp>

#include <squall/runtime/error.hpp>

#include <nlohmann/json.hpp>

#include <iostream>

namespace squall::accept {
namespace {

using Json = nlohmann::json;

Json json_of(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Facts facts_in(const Json& facts) {
  if (facts.empty()) return {};
  return [&facts](const std::string& name) -> std::optional<Value> {
    const auto fact = facts.find(name);
    if (fact == facts.end()) return std::nullopt;
    return fact->is_string() ? Value(fact->get<std::string>()) : Value(fact->get<double>());
  };
}

Json name_of_kind(const Contract& contract, std::optional<std::size_t> kind) {
  return kind ? Json(contract.kinds[*kind].name) : Json();
}

Json description_of(const Contract& contract) {
  Json all{{"title", contract.title},
           {"level", contract.level},
           {"nodes_percent", contract.nodes_percent},
           {"kinds", Json::object()},
           {"clauses", Json::array()}};
  for (const NodeKind& kind : contract.kinds) all["kinds"][kind.name] = kind.count;
  for (const Clause& clause : contract.clauses) {
    Json conditions = Json::array();
    for (const auto& [name, value] : clause.conditions)
      conditions.push_back(Json::array({name, json_of(value)}));
    all["clauses"].push_back({{"name", clause.name},
                              {"quantity", clause.quantity.name},
                              {"limit", json_of(limit_in_report(clause))},
                              {"promise", promise_text(clause)},
                              {"conditions", conditions},
                              {"kind", name_of_kind(contract, clause.kind)}});
  }
  return all;
}

Json judge_node(const Contract& contract, const Json& node) {
  const Facts facts = facts_in(node.at("facts"));
  if (node.contains("names"))
    return {{"kind", name_of_kind(contract, kind_of_node(contract, node.at("names"), facts))}};
  Json results = Json::array();
  for (const Clause& clause : contract.clauses) {
    const std::optional<Value> value = value_for(clause, facts);
    const std::string why = why_unchecked(clause, facts);
    results.push_back(value && why.empty() ? Json::array({json_of(*value), keeps(clause, *value)})
                                           : Json(why));
  }
  const std::optional<double> share = memory_share(facts, "memory");
  return {{"results", std::move(results)},
          {"memory_share", share ? Json(*share) : Json()},
          {"is_too_light", share.value_or(1) < least_memory_share}};
}

/// For nodes that ran in different jobs, and whose runs cannot be repeated.
Json judge_peers(const Json& group) {
  constexpr double least_gap = 0.2;
  constexpr double most_gap = least_crowded_percent / 100;
  const auto rates = group.at("rates").get<std::vector<double>>();
  if (rates.size() < least_peers) return {};
  const bool is_given = !group.at("tolerance").is_null();
  const Standard usual(rates, is_given ? group.at("tolerance").get<double>() : least_gap, is_given,
                       most_gap);
  Json members = Json::array();
  for (std::size_t n = 0; n < rates.size(); ++n) {
    Standard own = usual;
    if (group.at("crowded").at(n).get<bool>() && !is_given) own.gap = most_gap;
    members.push_back({{"gap", own.gap}, {"is_slow", own.is_slow(rates[n])}});
  }
  return {{"median", usual.median}, {"spread", usual.spread}, {"members", members}};
}

void print(const Json& answer) {
  std::cout << answer.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
}

template <class Judge> void answer_each(const Judge& judge) {
  for (std::string line; std::getline(std::cin, line);) print(judge(Json::parse(line)));
}

void run(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"peers"}) return answer_each(judge_peers);
  require(words.size() == 2 && words[0] == "contract",
          "this program works for squall-report; see squall-report --help");
  const Contract contract = read_contract(words[1]);
  print(description_of(contract));
  answer_each([&](const Json& node) { return judge_node(contract, node); });
}

}  // namespace
}  // namespace squall::accept

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  squall::accept::run({argv + 1, argv + argc});
  return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "squall-judge: " << error.what() << '\n';
  return 1;
}
