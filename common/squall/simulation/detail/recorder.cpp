#include <squall/simulation/detail/recorder.hpp>

#include <squall/io/files.hpp>
#include <squall/simulation/detail/checkpoint_file.hpp>

namespace squall::detail {

Recorder::Recorder(const Setup& run, Integrator& integrator)
    : run_(run), plan_(run.plan), clock_(*run.clock), integrator_(integrator) {
  if (!plan_.checkpoint.empty()) require_room_for_checkpoint(run);
  const OutputChoice& all = run.simulation.output;
  if (!plan_.output.empty())
    outputs_.emplace_back(run, plan_.output, all).period = plan_.output_every;
  if (const std::string path = plan_.series_file(); !path.empty()) {
    run.comm().on_root([&] { require_writable("file of time series", path); });
    const OutputChoice series{.series = all.series, .series_values = all.series_values};
    outputs_.emplace_back(run, path, series).period = plan_.series_every;
  }
}

bool Recorder::overlaps() const { return clock_.time() < run_.earliest_record - clock_.slack(); }

void Recorder::record_start() {
  for (Stream& output : outputs_) {
    if (!overlaps() && (output.is_empty() || clock_.is_due(output.period)))
      output.write(clock_.time());
  }
}

void Recorder::record_due() {
  try {
    for (Stream& output : outputs_) {
      if (clock_.is_due(output.period) && !overlaps() && integrator_.verify_health())
        output.write(clock_.time());
    }
  } catch (const SharedError& error) {
    throw SharedError(error.what() + rescue());
  }
  if (clock_.is_due(plan_.checkpoint_every)) checkpoint();
}

/// Saves the run's work after its output has failed, and says how that went.
std::string Recorder::rescue() try {
  checkpoint();
  if (checkpoint_step_ != clock_.step()) return "";
  return text("; the checkpoint ", plan_.checkpoint, " holds step ", clock_.step());
} catch (const SharedError& error) {
  return text("; then, ", error.what());
}

void Recorder::checkpoint() {
  const std::int64_t step = clock_.step();
  if (plan_.checkpoint.empty() || checkpoint_step_ == step || !integrator_.verify_health()) return;
  const bool is_own =
      checkpoint_step_ || run_.comm().broadcast(is_same_file(plan_.checkpoint, plan_.restart));
  const std::string& date = outputs_.empty() ? plan_.start_date : outputs_.front().start_date();
  kept_checkpoint_ += write_checkpoint(run_, date, /*keep_earlier=*/!is_own);
  checkpoint_step_ = step;
}

void Recorder::record() {
  if (outputs_.empty() || !integrator_.verify_health()) return;
  for (Stream& output : outputs_) output.write(clock_.time());
}

void Recorder::close() {
  for (Stream& output : outputs_) output.close();
}

std::vector<Recorder::KeptFile> Recorder::kept_outputs() const {
  std::vector<KeptFile> files;
  for (const Stream& output : outputs_) {
    if (!output.kept().empty()) files.push_back({output.path(), output.kept()});
  }
  return files;
}

}  // namespace squall::detail
