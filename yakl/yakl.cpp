#include <YAKL.h>

#include <cstdlib>

namespace yakl {

bool yakl_mainproc() {
  int rank = 0;
#if defined(SQUALL_WITH_MPI) || defined(HAVE_MPI)
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started != 0 && ended == 0) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  return rank == 0;
}

void finalize() {
  if (!yakl_mainproc()) squall::timer_reset();
  squall::finalize();
}

namespace {

bool gator_started_kokkos = false;

/// An exception cannot pass through Fortran or C.
template <class Work> auto or_exit(const Work& work) noexcept {
  try {
    return work();
  } catch (const std::exception& error) {
    std::cerr << "squall: " << error.what() << '\n';
    std::exit(1);
  }
}

}  // namespace
}  // namespace yakl

void gatorInit() {
  yakl::or_exit([] {
    if (!Kokkos::is_initialized() && !Kokkos::is_finalized()) {
      Kokkos::initialize();
      yakl::gator_started_kokkos = true;
    }
    yakl::init();
  });
}

void gatorFinalize() {
  yakl::or_exit([] {
    yakl::finalize();
    if (std::exchange(yakl::gator_started_kokkos, false)) Kokkos::finalize();
  });
}

/// Even an empty array gets an address, so that Fortran sees its pointer as associated.
void* gatorAllocate(std::size_t bytes) {
  return yakl::or_exit(
      [&] { return yakl::alloc_device(std::max<std::size_t>(bytes, 1), "gator_allocate"); });
}

void gatorDeallocate(void* pointer) {
  yakl::or_exit([&] { yakl::free_device(pointer, "gator_deallocate"); });
}
