#include <squall/comm/detail/duplicate.hpp>

#include <squall/comm/communicator.hpp>

namespace squall::detail {
namespace {

using Holder = std::shared_ptr<Duplicate>;

int key_of_duplicates() {
  static const int key = [] {
    const auto forget = [](MPI_Comm /*original*/, int /*key*/, void* holder, void* /*extra*/) {
      delete static_cast<Holder*>(holder);
      return MPI_SUCCESS;
    };
    int made = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &made, nullptr),
              "MPI_Comm_create_keyval");
    return made;
  }();
  return key;
}

std::int64_t tag_count() {
  int* largest = nullptr;
  int found = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&largest), &found);
  return std::int64_t{found != 0 ? *largest : 32767} + 1;
}

}  // namespace

std::shared_ptr<Duplicate> Duplicate::of(MPI_Comm handle) {
  Holder* holder = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(handle, key_of_duplicates(), static_cast<void*>(&holder), &found),
            "MPI_Comm_get_attr");
  if (found != 0) return *holder;
  Holder made = std::make_shared<Duplicate>(handle);
  check_mpi(MPI_Comm_set_attr(handle, key_of_duplicates(), new Holder(made)), "MPI_Comm_set_attr");
  return made;
}

Duplicate::Duplicate(MPI_Comm original) {
  check_mpi(MPI_Comm_dup(original, &handle_), "MPI_Comm_dup");
}

Duplicate::~Duplicate() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized == 0) MPI_Comm_free(&handle_);
}

int Duplicate::take_tag(Direction direction, int rank, int wanted) {
  constexpr std::int64_t stride = 8191;  // It keeps clear of the small tags that others will want.
  static const std::int64_t count = tag_count();
  require(wanted >= 0 && wanted < count, "the tag ", wanted, " is outside 0 to ", count - 1);
  const std::scoped_lock lock(mutex_);
  for (std::int64_t trial = 0; trial < count; ++trial) {
    const auto tag = static_cast<int>((wanted + trial * stride) % count);
    if (taken_.emplace(direction, rank, tag).second) return tag;
  }
  fail("MPI has no tag left for a further exchange with rank ", rank);
}

void Duplicate::give_back_tag(Direction direction, int rank, int tag) {
  const std::scoped_lock lock(mutex_);
  taken_.erase({direction, rank, tag});
}

}  // namespace squall::detail
