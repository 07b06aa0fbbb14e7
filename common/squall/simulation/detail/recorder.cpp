#include <squall/simulation/detail/recorder.hpp>

#include <squall/io/files.hpp>
#include <squall/runtime/device.hpp>
#include <squall/simulation/detail/checkpoint_file.hpp>
#include <squall/simulation/detail/trajectories.hpp>

#include <set>

namespace squall::detail {
namespace {

/// Collective. A writer that takes a core from one thread of a kernel holds up all the others.
bool has_core_to_spare(const Communicator& comm) {
  const DeviceInfo device = device_info();
  std::set<int> of_host;
  for (const std::vector<int>& cores : comm.node().all_gather(device.cores))
    of_host.insert(cores.begin(), cores.end());
  const int wanted = comm.node().sum(device.threads + 1);
  return device.is_gpu ||
         (std::ssize(device.cores) > device.threads && std::ssize(of_host) >= wanted);
}

/// Collective.
bool has_room_for_writer(const Communicator& comm, const RunPlan& plan, const Notes& notes) {
  if (plan.writes_beside ? !*plan.writes_beside : comm.any(!has_core_to_spare(comm))) return false;
  if (!comm.any(!BackgroundWriter::is_possible())) return true;
  if (plan.writes_beside) notes.ignored("--write-mode beside, since MPI serves no second thread");
  return false;
}

}  // namespace

Recorder::Recorder(const Setup& run, Integrator& integrator, const Notes& notes)
    : run_(run), plan_(run.plan), clock_(*run.clock), integrator_(integrator) {
  const bool has_use = plan_.has_records() || plan_.checkpoint_every > 0;
  if (has_use && has_room_for_writer(run.comm(), plan_, notes))
    writer_.emplace(run.comm(), device_info().cores);
  if (!plan_.checkpoint.empty()) require_room_for_checkpoint(run, state_.emplace(run));
  const OutputChoice& all = run.simulation.output;
  if (!plan_.output.empty())
    outputs_.emplace_back(run, ranks(), plan_.output, run.grid(), all).period = plan_.output_every;
  if (const std::string& path = plan_.particle_output; !path.empty()) {
    const ParticleState& particles = run.simulation.particles;
    require(particles.set != nullptr, "there is no ", particles.name, " to write to ", path);
    outputs_
        .emplace_back(run, ranks(), path, particles.set->by_id(),
                      trajectories_of(particles, all.is_single))
        .period = plan_.output_every;
  }
  if (const std::string path = plan_.series_file(); !path.empty()) {
    run.comm().on_root([&] { require_writable("file of time series", path); });
    const OutputChoice series{.series = all.series, .series_values = all.series_values};
    outputs_.emplace_back(run, ranks(), path, run.grid(), series).period = plan_.series_every;
  }
  if (writer_) choose_mode(notes);
}

/// The snapshots may take half of the memory that the host has left.
void Recorder::choose_mode(const Notes& notes) {
  std::vector<FieldSet*> sets;
  if (state_ && (plan_.checkpoint_every > 0 || plan_.output_every > 0)) sets = state_->sets();
  for (Stream& output : outputs_) sets.push_back(&output.fields());
  double bytes = 0;
  for (const FieldSet* const set : sets) bytes += static_cast<double>(set->bytes());
  const Communicator& comm = run_.comm();
  const double on_host = comm.node().sum(bytes);
  is_beside_ = !comm.any(2 * on_host > static_cast<double>(available_host_bytes()));
  if (!is_beside_)
    return notes.assumed("--write-mode in-turn, since a host has no room for snapshots");
  comm.all_succeed([&] {
    for (FieldSet* const set : sets) set->reserve();
  });
}

bool Recorder::overlaps() const { return clock_.time() < run_.earliest_record - clock_.slack(); }

void Recorder::record_start() {
  std::vector<Stream*> due;
  for (Stream& output : outputs_) {
    if (!overlaps() && (output.is_empty() || clock_.is_due(output.period)) &&
        output.lacks(clock_.time()))
      due.push_back(&output);
  }
  if (due.empty()) return;
  const ScopedTimer timer("output");
  for (Stream* const output : due) {
    const auto job = output->take_record(clock_.time(), is_beside_);
    is_beside_ ? writer_->add(job) : job();
  }
}

void Recorder::record_due() {
  std::vector<Stream*> due;
  for (Stream& output : outputs_) {
    if (clock_.is_due(output.period) && !overlaps() && output.lacks(clock_.time()))
      due.push_back(&output);
  }
  write(due, clock_.is_due(plan_.checkpoint_every), /*may_go_on=*/true);
}

void Recorder::checkpoint() { write({}, true, /*may_go_on=*/false); }

void Recorder::record() {
  std::vector<Stream*> due;
  for (Stream& output : outputs_) {
    if (output.lacks(clock_.time())) due.push_back(&output);
  }
  write(due, false, /*may_go_on=*/false);
}

void Recorder::write(const std::vector<Stream*>& outputs, bool with_checkpoint, bool may_go_on) {
  constexpr std::size_t most_jobs = 256;
  with_checkpoint = with_checkpoint && state_ && due_step_ != clock_.step();
  if (is_beside_) rescuing([&] { writer_->check(); });
  if ((outputs.empty() && !with_checkpoint) || !integrator_.verify_health()) return;
  if (with_checkpoint) due_step_ = clock_.step();
  if (!is_beside_) return write_in_turn(outputs, with_checkpoint, may_go_on);

  // The time series alone need no snapshot, so they can queue behind one that is being written.
  const bool has_fields = with_checkpoint || outputs.front()->has_fields();
  const std::size_t jobs = run_.comm().max(writer_->jobs());
  const bool queues = may_go_on && !has_fields && jobs > 0 && jobs < most_jobs;
  if (!queues) {
    const ScopedTimer timer(outputs.empty() ? "checkpoint" : "output");
    rescuing([&] { writer_->finish(); });
    rescue_.reset();
  }
  if (!queues && !(may_go_on && has_fields))
    return write_in_turn(outputs, with_checkpoint, may_go_on);

  const ScopedTimer timer(outputs.empty() ? "checkpoint" : "output");
  std::vector<std::function<void()>> records;
  records.reserve(outputs.size());
  for (Stream* const output : outputs) records.push_back(output->take_record(clock_.time(), true));
  if (has_fields) rescue_ = save(/*is_snapshot=*/true);
  for (const auto& job : records) writer_->add(job);
  if (with_checkpoint && rescue_) writer_->add([this, saved = rescue_] { store(saved); });
}

void Recorder::write_in_turn(const std::vector<Stream*>& outputs, bool with_checkpoint,
                             bool may_rescue) {
  rescuing([&] {
    try {
      for (Stream* const output : outputs) {
        const ScopedTimer timer("output");
        output->take_record(clock_.time(), false)();
      }
    } catch (const SharedError&) {
      if (may_rescue) rescue_ = save(/*is_snapshot=*/false);
      throw;
    }
  });
  if (!with_checkpoint) return;
  const ScopedTimer timer("checkpoint");
  store(save(/*is_snapshot=*/false));
}

std::optional<Recorder::Saved> Recorder::save(bool is_snapshot) {
  if (!state_) return std::nullopt;
  if (is_snapshot) state_->take_snapshot();
  const std::string& date = outputs_.empty() ? plan_.start_date : outputs_.front().start_date();
  return Saved{clock_.step(), checkpoint_header(run_, *state_, date), is_snapshot};
}

void Recorder::store(const std::optional<Saved>& saved) {
  if (!state_ || !saved || stored_step_ == saved->step) return;
  is_storing_ = true;
  const bool is_own =
      stored_step_ || ranks().broadcast(is_same_file(plan_.checkpoint, plan_.restart));
  kept_checkpoint_ += write_checkpoint(run_, ranks(), saved->header, *state_, saved->is_snapshot,
                                       /*keep_earlier=*/!is_own);
  stored_step_ = saved->step;
  is_storing_ = false;
}

/// If an output has failed, this saves the run's work, and adds to the error how that went.
void Recorder::rescuing(const std::function<void()>& work) try {
  work();
} catch (const SharedError& error) {
  if (!rescue_ || is_storing_) throw;
  try {
    store(rescue_);
  } catch (const SharedError& second) {
    throw SharedError(text(error.what(), "; then, ", second.what()));
  }
  throw SharedError(
      text(error.what(), "; the checkpoint ", plan_.checkpoint, " holds step ", rescue_->step));
}

void Recorder::wait() const {
  if (writer_) writer_->wait();
}

void Recorder::close() {
  if (is_beside_) {
    const ScopedTimer timer(outputs_.empty() ? "checkpoint" : "output");
    rescuing([&] { writer_->finish(); });
  }
  for (Stream& output : outputs_) output.close();
}

std::vector<Recorder::KeptFile> Recorder::kept_outputs() const {
  wait();
  std::vector<KeptFile> files;
  for (const Stream& output : outputs_) {
    if (!output.kept().empty()) files.push_back({output.path(), output.kept()});
  }
  return files;
}

}  // namespace squall::detail
