// All ranks write four fields of the storm from their devices into one file, as a model writes its
// history. Every file is read back, but that is not timed.

#include <suite/problem.hpp>

#include <storm/task.hpp>

#include <squall/grid/field_io.hpp>
#include <squall/io/scratch_folder.hpp>

#include <cstdio>

namespace squall::suite {
namespace {

class Output : public Task {
public:
  explicit Output(const Plan& plan)
      : folder_(plan.ranks.comm, "squall-suite"),
        path_(folder_.path() + "/storm.nc"),
        storms_(storm::cloudburst(storm_columns[plan.size], storm_columns[plan.size]), storm_steps,
                plan.ranks) {
    storms_.prepare();
    storms_.run();  // A file system might compress the initial state.
    for (const storm::Variable v : {storm::rho, storm::rho_theta, storm::rho_u, storm::rho_v}) {
      fields_.push_back(storms_.solver().state()[v]);
      stored_.emplace_back(text("field_", fields_.size()), fields_.back()->faces);
    }
  }

  std::string description() const override {
    const storm::Problem& p = storms_.tile();
    return text(fields_.size(), " fields of ", p.nx, " x ", p.ny, " x ", p.nz, " cells");
  }

  void prepare() override {
    grid().comm().on_root([&] { std::remove(path_.c_str()); });
  }

  void run() override {
    NetcdfFile file(grid().comm(), path_, NetcdfFile::Mode::create);
    file.trust_writes();
    for (const auto& [name, faces] : stored_) define_field(file, name, grid(), faces);
    for (std::size_t n = 0; n < fields_.size(); ++n)
      write_field(file, stored_[n].first, grid(), *fields_[n]);
    file.sync();
    file.close();
  }

  std::uint64_t take_digest() override {
    NetcdfFile file(grid().comm(), path_, NetcdfFile::Mode::read);
    file.require_whole();
    return stored_digest(file, grid(), stored_);
  }

  std::vector<Check> verify() override {
    return {Check::known_digest(take_digest(), digest_of(grid(), fields_))};
  }

  Work work() const override {
    const double bytes = 8 * static_cast<double>(fields_.size()) * grid().cells();
    return {bytes, 0, bytes, {}};
  }

private:
  const Grid& grid() const { return storms_.solver().grid(); }

  ScratchFolder folder_;
  std::string path_;
  storm::CloudburstTask storms_;
  FieldList fields_;
  std::vector<std::pair<std::string, int>> stored_;
};

}  // namespace

Problem output_problem() {
  return {"output", "bytes", [](const Plan& plan) { return std::make_unique<Output>(plan); }};
}

}  // namespace squall::suite
