#include <squall/comm/detail/held_messages.hpp>

#include <mutex>
#include <vector>

namespace squall::detail {
namespace {

std::mutex held_mutex;
std::vector<const HeldMessages*> held;
thread_local bool posts_held = true;

}  // namespace

HeldMessages::~HeldMessages() {
  const std::scoped_lock lock(held_mutex);
  std::erase(held, this);
}

void HeldMessages::hold() {
  const std::scoped_lock lock(held_mutex);
  held.push_back(this);
}

void HeldMessages::leave_to_other_threads() { posts_held = false; }

void HeldMessages::post_all() {
  if (!posts_held) return;
  const std::scoped_lock lock(held_mutex);
  while (!held.empty()) {
    const HeldMessages* const first = held.front();
    held.erase(held.begin());
    first->post_();
  }
}

}  // namespace squall::detail
