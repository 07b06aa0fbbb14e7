#include <suite/problem.hpp>

#include <suite/sum_terms.hpp>

#include <spmv/task.hpp>
#include <storm/task.hpp>
#include <weather/task.hpp>

namespace squall::suite {

/// The matrices come first, because building their formats takes extra memory for a while.
std::vector<Problem> standard_problems() {
  return {{"spmv", "flops",
           [](const Plan& plan) {
             const double side = std::array{80, 128, 224}[plan.size];
             return spmv::make_product_task("mesh", side, /*products=*/20, plan.ranks);
           }},
          {"cg", "flops",
           [](const Plan& plan) {
             const double side = std::array{64, 128, 224}[plan.size];
             return spmv::make_cg_task(side, /*iterations=*/40, plan.ranks);
           }},
          {"weather",
           "cell_steps",
           [](const Plan& plan) {
             const int nx = std::array{1024, 4096, 16384}[plan.size];
             return weather::make_task(nx, /*steps=*/40, plan.ranks);
           },
           {0x3cea45adaa925642, 0x9bee14c2fe006f79, 0x3f234a57d67c4e5e}},
          {"sum", "terms",
           [](const Plan& plan) {
             return squaresum::make_task(sum_terms[plan.size], /*sums=*/4, plan.ranks);
           }},
          {"storm",
           "cell_steps",
           [](const Plan& plan) {
             const std::int64_t side = storm_columns[plan.size];
             return std::make_unique<storm::CloudburstTask>(storm::cloudburst(side, side),
                                                            storm_steps, plan.ranks);
           },
           {0x25dcf83f975fa5be, 0xe8f5d8dc1a429cf1, 0x9918c98b941d6b84}}};
}

std::vector<Problem> unscored_problems() {
  return {{"ice",
           "cell_steps",
           [](const Plan& plan) {
             const std::int64_t side = storm_columns[plan.size];
             return std::make_unique<storm::CloudburstTask>(storm::icestorm(side, side),
                                                            storm_steps, plan.ranks);
           },
           {0xb4f8e96b3f23e0ca, 0xa499ed6d8a62cedc, 0x3b79c459021a6be5}},
          {"parcels",
           "parcel_steps",
           [](const Plan& plan) {
             const std::int64_t side = storm_columns[plan.size];
             return std::make_unique<storm::ParcelTask>(storm::cloudburst(side, side), storm_steps,
                                                        plan.ranks);
           },
           {0x4bb241bc227b1afd, 0xc29d206f8345ab7b, 0x43168678f17cabab},
           /*digests_add_up=*/false},
          output_problem()};
}

}  // namespace squall::suite
