#include <squall/simulation/detail/recorder.hpp>

#include <squall/io/detail/files.hpp>
#include <squall/simulation/detail/checkpoint_file.hpp>

namespace squall::detail {

Recorder::Recorder(const Run& run, Integrator& integrator)
    : run_(run), plan_(run.plan), schedule_(run.schedule), integrator_(integrator) {
  if (!plan_.checkpoint.empty()) require_room_for_checkpoint(run);
  if (!plan_.output.empty()) output_.emplace(run);
}

std::int64_t Recorder::next_event() const {
  const std::int64_t step = integrator_.step();
  return std::min(schedule_.next_multiple(step, output_ ? plan_.output_every : 0),
                  schedule_.next_multiple(step, plan_.checkpoint_every));
}

bool Recorder::is_due(double period) const {
  return schedule_.next_multiple(integrator_.step() - 1, period) == integrator_.step();
}

bool Recorder::overlaps() const {
  return schedule_.time_after(integrator_.step()) < run_.earliest_record - 1e-9 * schedule_.dt();
}

void Recorder::record_start() {
  if (output_ && !overlaps() && (output_->is_empty() || is_due(plan_.output_every)))
    output_->write(schedule_.time_after(integrator_.step()));
}

void Recorder::record_due() {
  try {
    if (is_due(plan_.output_every) && !overlaps()) record();
  } catch (const SharedError& error) {
    throw SharedError(error.what() + rescue());
  }
  if (is_due(plan_.checkpoint_every)) checkpoint();
}

/// Saves the run's work after its output has failed, and says how that went.
std::string Recorder::rescue() try {
  checkpoint();
  if (checkpoint_step_ != integrator_.step()) return "";
  return text("; the checkpoint ", plan_.checkpoint, " holds step ", integrator_.step());
} catch (const SharedError& error) {
  return text("; then, ", error.what());
}

void Recorder::checkpoint() {
  const std::int64_t step = integrator_.step();
  if (plan_.checkpoint.empty() || checkpoint_step_ == step || !integrator_.verify_health()) return;
  const bool is_own =
      checkpoint_step_ || run_.comm().broadcast(is_same_file(plan_.checkpoint, plan_.restart));
  kept_checkpoint_ += write_checkpoint(
      run_, step, output_ ? output_->start_date() : plan_.start_date, /*keep_earlier=*/!is_own);
  checkpoint_step_ = step;
}

void Recorder::record() {
  if (output_ && integrator_.verify_health())
    output_->write(schedule_.time_after(integrator_.step()));
}

void Recorder::close() {
  if (output_) output_->close();
}

}  // namespace squall::detail
