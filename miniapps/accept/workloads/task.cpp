#include <accept/workloads/workload.hpp>

#include <squall/app/probe/repeat.hpp>

namespace squall::accept {
namespace {

Measurement measure(const TaskUse& how, const std::string& name, bool has_known_digest,
                    const Plan& plan, const Communicator& comm) {
  const std::unique_ptr<Task> task = how.make(plan, Use::screening, comm);
  task->prepare();
  fence_device();
  const auto run = [&] { task->run(); };
  const double seconds = how.is_short ? time_batches(comm, name, plan.repeats(), run).seconds_each()
                                      : timed(name, run);
  Result result;
  if (!has_known_digest) result.checks = task->verify();
  const Work work = task->work();
  return {work.*how.counted / work.seconds.value_or(seconds), task->take_digest(),
          result.verdict() == Verdict::pass};
}

Load load_of(const TaskUse& how, const Plan& plan, const Communicator& comm) {
  const std::shared_ptr<Task> task = how.make(plan, Use::soak, comm);
  const auto repeat = [task](std::uint64_t /*seed*/) {
    task->prepare();
    task->run();
    return task->take_digest();
  };
  return {task->work().*how.counted, repeat};
}

}  // namespace

Workload with_task(Workload workload, const TaskUse& how) {
  workload.measure = [how, name = workload.name, is_known = workload.digests.has_value()](
                         const Plan& plan, const Context& context) {
    return measure(how, name, is_known, plan, context.comm);
  };
  if (how.joins_soak) {
    workload.make_load = [how](const Plan& plan, const Context& context) {
      return load_of(how, plan, context.comm);
    };
  }
  return workload;
}

}  // namespace squall::accept
