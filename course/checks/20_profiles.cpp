#include <checks/trial.hpp>

#include <20_profiles.hpp>

namespace squall::lesson {

/// Makes the waits from their causes, and asks for the causes back.
void check_profiles(Dice& dice) {
  for (int round = 0; round < 5; ++round) {
    const int ranks = dice.between(2, 9);
    const int late = dice.between(0, ranks - 1);
    const double network = dice.numbers(1, 0.1, 1)[0];
    std::vector<double> waits = dice.numbers(ranks, 0.5, 3);
    waits[late] = 0;
    const double imbalance = std::accumulate(waits.begin(), waits.end(), 0.0) / (ranks - 1);
    for (double& wait : waits) wait += network;

    const Diagnosis found = diagnose(waits);
    require(found.late_rank == late, "rank ", found.late_rank, " is blamed, but it is rank ", late,
            ". A late rank finds its messages there already, so it waits least");
    require_near({found.network}, {network}, 1e-12,
                 "the network's share is wrong. It is what even the late rank has to wait");
    require_near({found.imbalance}, {imbalance}, 1e-12,
                 "the imbalance is wrong. It is the mean over the other ranks alone, of what they "
                 "wait beyond the network's share");
  }
}

const bool has_profiles = add_check(20, check_profiles);

}  // namespace squall::lesson
