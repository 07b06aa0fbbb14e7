#include <weather/io/recorder.hpp>

#include <weather/io/checkpoint.hpp>

#include <squall/io/files.hpp>

namespace squall::weather {

Recorder::Recorder(const Config& config, const Solver& solver, Integrator& integrator,
                   const Lineage& lineage)
    : config_(config),
      solver_(solver),
      integrator_(integrator),
      lineage_(lineage),
      schedule_(config) {
  if (!config.checkpoint.empty())
    require_room_for_checkpoint(config.checkpoint, config.problem, solver.comm());
  if (!config.output.empty()) output_.emplace(config, solver);
}

std::int64_t Recorder::next_event() const {
  const std::int64_t step = integrator_.step();
  return std::min(schedule_.next_multiple(step, output_ ? config_.output_every : 0),
                  schedule_.next_multiple(step, config_.checkpoint_every));
}

bool Recorder::is_due(double period) const {
  return schedule_.next_multiple(integrator_.step() - 1, period) == integrator_.step();
}

void Recorder::record_start() {
  if (output_ && (output_->is_empty() || is_due(config_.output_every)))
    output_->write(schedule_.time_after(integrator_.step()));
}

void Recorder::record_due() {
  try {
    if (is_due(config_.output_every)) record();
  } catch (const SharedError& error) {
    throw SharedError(error.what() + rescue());
  }
  if (is_due(config_.checkpoint_every)) checkpoint();
}

/// Saves the run's work after its output has failed, and says how that went.
std::string Recorder::rescue() try {
  checkpoint();
  if (checkpoint_step_ != integrator_.step()) return "";
  return text("; the checkpoint ", config_.checkpoint, " holds step ", integrator_.step());
} catch (const SharedError& error) {
  return text("; then, ", error.what());
}

void Recorder::checkpoint() {
  const std::int64_t step = integrator_.step();
  if (config_.checkpoint.empty() || checkpoint_step_ == step || !integrator_.verify_health())
    return;
  const bool is_own = checkpoint_step_ ||
                      solver_.comm().broadcast(is_same_file(config_.checkpoint, config_.restart));
  kept_checkpoint_ += write_checkpoint(config_, solver_, step, lineage_, /*keep_earlier=*/!is_own);
  checkpoint_step_ = step;
}

void Recorder::record() {
  if (output_ && integrator_.verify_health())
    output_->write(schedule_.time_after(integrator_.step()));
}

void Recorder::close() {
  if (output_) output_->close();
}

}  // namespace squall::weather
