// A program in YAKL's terms, which uses each name that docs/porting.md lists. It leaves serial.nc
// and parallel.nc behind, for another reader to check.

#include "YAKL.h"
#include "YAKL_netcdf.h"
#include "YAKL_pnetcdf.h"
#include "extensions/YAKL_netcdf.h"
#include "extensions/YAKL_pnetcdf.h"

void found_by_its_bounds() {
  const yakl::Array<int*> values("values", 3);
  parallel_for("C", yakl::SimpleBounds<1>(3), KOKKOS_LAMBDA(int i) { values(i) = i; });
  parallel_for_F(yakl::Bounds_F<1>(3), KOKKOS_LAMBDA(int i) { values(i - 1) *= i; });
  if (yakl::intrinsics::sum(values) != 8)
    throw std::runtime_error("a launch without its namespace");
}

using namespace yakl;

// Squall has these names too, but must leave them to the program.
struct Index {};
void require(bool condition, int line) {
  if (!condition) throw std::runtime_error("the check in line " + std::to_string(line) + " fails");
}
#define CHECK(...) require((__VA_ARGS__), __LINE__)

static_assert(std::is_signed_v<index_t> && sizeof(index_t) == 8);
static_assert(std::is_unsigned_v<uindex_t> && sizeof(uindex_t) == 8);
static_assert(have_mpi);
#ifndef HAVE_MPI
#error "YAKL_HAVE_MPI must define HAVE_MPI"
#endif
static_assert(yakl_profile == yakl_auto_profile && yakl_profile == yakl_auto_fence);
static_assert(!std::is_copy_constructible_v<SimpleNetCDF> &&
              std::is_move_assignable_v<SimpleNetCDF>);
static_assert(!std::is_copy_constructible_v<SimplePNetCDF>);

double gravity = 10;

struct Column {
  Array<double*> weight{"weight", 4};
  double mass = 3;

  void weigh() const {
    YAKL_SCOPE(weight, this->weight);
    YAKL_SCOPE(mass, this->mass);
    YAKL_SCOPE(gravity, ::gravity);
    const auto body = KOKKOS_LAMBDA(index_t k) { weight(k) = mass * gravity; };
    ::gravity *= -1;  // The lambda has its own copy by now.
    parallel_for("weigh", 4, body);
    ::gravity *= -1;
  }
};

void standard_headers() {
  std::ostringstream words;
  const std::function<double(double)> root = [](double x) { return std::sqrt(x); };
  words << std::setw(3) << root(std::array{9.0}[0]) << std::chrono::seconds(2).count();
  CHECK(words.str() == "  32" && !std::ifstream("absent"));
}

void launches_and_timers() {
  static int fences = 0;
  const Column column;
  Kokkos::Tools::Experimental::set_begin_fence_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) {
        fences += label == std::string("YAKL_AUTO_FENCE") ? 1 : 0;
      });
  Kokkos::fence("YAKL_AUTO_FENCE");
  const int backends = std::exchange(fences, 0);  // Each of them announces a fence.
  timer_start("outer");
  column.weigh();
  column.weigh();
  timer_stop("outer");
  Kokkos::Tools::Experimental::set_begin_fence_callback(nullptr);
  CHECK(intrinsics::sum(column.weight) == 120);
  CHECK(fences == (yakl_auto_fence ? 2 * backends : 0));
  CHECK(timer_get_count("weigh") == (yakl_auto_profile ? 2 : 0));
  CHECK((timer_get_accumulated_duration("outer") > 0) == yakl_profile);
  CHECK(timer_get_min_duration("weigh") <= timer_get_last_duration("weigh"));
  CHECK(timer_get_last_duration("weigh") <= timer_get_max_duration("weigh"));
}

void tuned_launches() {
  const Array<int**> c("c", 30, 70);
  const Array_F<int*> f("f", {-2, 5});
  for (int call = 0; call < 50; ++call) {
    autotune::parallel_for(
        "tuned c", SimpleBounds<2>(30, 70), KOKKOS_LAMBDA(int j, int i) { ++c(j, i); });
    autotune::parallel_for_F("tuned f", Bounds_F<1>({-2, 5}), KOKKOS_LAMBDA(int i) { f(i) += i; });
  }
  CHECK(intrinsics::minval(c) == 50 && intrinsics::maxval(c) == 50 && intrinsics::sum(f) == 600);
  if (yakl_mainproc()) autotune::print_best();
}

void arrays_and_random_numbers() {
  const Array<float[10]> fixed("fixed");
  parallel_for(
      YAKL_AUTO_LABEL(), 10, KOKKOS_LAMBDA(int i) { fixed(i) = Random(i).genFP<float>(2, 3); });
  CHECK(fixed.size() == 10 && intrinsics::minval(fixed) >= 2 && intrinsics::maxval(fixed) <= 3);
  CHECK(intrinsics::sum(fixed.createDeviceObject()) == 0);
  CHECK(Array_F<int***>("f", 2, {0, 2}, 4).stride(2) == 6);

  const ScalarLiveOut<SArray<int, 3>> triple;
  parallel_for(1, KOKKOS_LAMBDA(int) { triple = 7; });
  CHECK(intrinsics::sum(triple.hostRead()) == 21);

  Random random;
  random.set_seed(5);
  CHECK(random.gen() == Random(5).gen() && random.genFP<double>() < 1);
}

/// The expected values are those that YAKL itself gives.
void numbers_of_yakl() {
  Random random(12345, 7);
  const auto restarted = [same = &random]() -> Random& {
    same->set_seed(12345, 7);
    return *same;
  };
  const auto is_near = [](double found, double known) { return std::abs(found - known) < 1e-14; };
  static_assert(std::is_same_v<decltype(random.gen_uniform()), float> &&
                std::is_same_v<decltype(random.gen_normal()), float> &&
                std::is_same_v<decltype(random.gen_exponential()), float> &&
                std::is_same_v<decltype(random.gen_lognormal()), float>);
  CHECK(random.gen_uniform<std::uint64_t>() == 0xe6f940bb8f703033 &&
        random.gen() == 0x680c7f255e9ad4d4);
  CHECK(restarted().gen_uniform() == 0x1.cdf28p-1F);
  CHECK(restarted().gen_uniform(1.3, 7.1) == 0x1.a21c9ddcc32f7p+2);
  CHECK(random.gen_uniform(-3.0, 7.1) == 0x1.1ae49dc63b81fp+0);
  CHECK(is_near(restarted().gen_normal<double>(), -1.7944990614004552));
  CHECK(is_near(random.gen_normal<double>(), 1.1959385384939205));
  CHECK(is_near(restarted().gen_normal<double, false>(1, 2), -2.5889981228009105));
  CHECK(is_near(random.gen_normal<double, false>(1, 2), 3.6016777043611032));
  CHECK(is_near(restarted().gen_exponential(3.0), 0.77508264487034817));
  CHECK(squall::Random(12345, 7).gen() == 0x8f703033e6f940bb);

  SArray<int, 2, 2> whole;
  SArray<double, 2> quarters;
  whole = 3;
  quarters = 0.25;
  CHECK(intrinsics::matmul_rc(whole, quarters)(0) == 1.5 &&
        intrinsics::matmul_cr(whole, quarters)(1) == 1.5);
  quarters(0) = NAN;
  CHECK(std::isnan(intrinsics::maxval(quarters)) && std::isnan(intrinsics::minval(quarters)));
  CHECK(squall::intrinsics::maxval(quarters) == 0.25);

  const Array<int**> grid("grid", 3, 5);
  CHECK(Kokkos::subview(grid.get_View(), 1, COLON).extent(0) == 5);
  CHECK(grid.slice<1>(2, Kokkos::ALL).data() == grid.data() + 10);
}

template <class File> void write_attributes(File& file) {
  file.writeGlobalAttribute("a \"title\"", "title");
  file.writeGlobalAttribute(std::vector<int>{1, 2, 3}, "sizes");
  file.writeVariableAttribute(0.5, "c", "scale");
  file.writeVariableAttribute(std::string("K"), "c", "units");
}

template <class File> void read_attributes(const File& file) {
  std::vector<int> sizes;
  std::string units;
  file.readGlobalAttribute(sizes, "sizes");
  file.readVariableAttribute(units, "c", "units");
  CHECK(sizes == std::vector{1, 2, 3} && units == "K");
  CHECK(file.template readGlobalAttribute<std::string>("title") == "a \"title\"");
  CHECK(file.template readVariableAttribute<double>("c", "scale") == 0.5);
}

/// Two rows of three. Each value has its row, counted from `first`, in the tens.
Array<double**> rows(int first) {
  const Array<double**> c("c", 2, 3);
  parallel_for(Bounds<2>(2, 3), KOKKOS_LAMBDA(int j, int i) { c(j, i) = 10 * (first + j) + i; });
  return c;
}

Array_F<double**> columns(const Array<double**>& c) { return Array_F<double**>(c.data(), 3, 2); }

bool equal(const auto& a, const auto& b) {
  return std::ranges::equal(a.createHostCopy().collapse(), b.createHostCopy().collapse());
}

void serial_file() {
  const Array<double**> c = rows(0);
  SimpleNetCDF file;
  file.create("serial.nc", NETCDF_MODE_REPLACE);
  file.createDim("x", 3);
  file.createDim("t");
  file.write(c, "c", {"y", "x"});
  file.write(columns(c), "f", {"x", "y"});
  file.write(true, "flag");
  write_attributes(file);
  file.close();

  file.open("serial.nc", NETCDF_MODE_WRITE);
  for (int record = 0; record < 2; ++record) {
    file.write1(1.5F * static_cast<float>(record), "time", record, "t");
    file.write1(rows(2 * record), "history", {"y", "x"}, record, "t");
    file.write1(record, "step", record);
  }
  SimpleNetCDF moved = std::move(file);
  moved.open("serial.nc", NETCDF_MODE_READ);
  const auto back = columns(c).createDeviceObject();
  bool flag = false;
  moved.read(back, "f");
  moved.read(flag, "flag");
  CHECK(equal(back, c) && flag && moved.getDimSize("t") == 2);
  CHECK(moved.varExists("c") && !moved.varExists("y") && moved.dimExists("unlim"));
  read_attributes(moved);
  moved.create("new.nc", NETCDF_MODE_NEW);
}

void parallel_file(int rank, int ranks) {
  const Array<double**> c = rows(2 * rank);
  const Array<bool*> flags("flags", 3);
  flags = true;
  SimplePNetCDF file(MPI_COMM_WORLD);
  file.create("parallel.nc", NC_CLOBBER, MPI_INFO_NULL);
  file.create_dim("y", 2 * ranks);
  file.create_dim("x", 3);
  file.create_var<double>("c", {"y", "x"});
  file.create_var<double>("f", {"y", "x"});
  file.enddef();
  file.write_all(c, "c", {2 * rank, 0});
  file.redef();
  file.create_var<bool>("flags", {"x"});
  file.create_var<long>("count", {});
  write_attributes(file);
  file.write_all(columns(c), "f", {2 * rank, 0});
  file.begin_indep_data();
  if (rank == ranks - 1) file.write(flags, "flags");
  if (yakl_mainproc()) file.write(1L << 40, "count");
  file.end_indep_data();
  file.close();

  file.open("parallel.nc", NC_NOWRITE);
  const auto back = c.createDeviceObject();
  const int next = (rank + 1) % ranks;
  file.read_all(back, "f", {2 * next, 0});
  CHECK(equal(back, rows(2 * next)) && file.get_dim_size("y") == 2 * ranks);
  file.read_all(columns(back), "c", {2 * rank, 0});
  CHECK(equal(back, c));
  CHECK(file.var_exists("f") && !file.dim_exists("f"));
  CHECK(file.get_var_id("f") == 1 && file.get_dim_id("x") == 1);
  read_attributes(file);
  file.begin_indep_data();
  long count = 0;
  flags = false;
  file.read(count, "count");
  file.read(flags, "flags");
  CHECK(count == 1L << 40 && intrinsics::all(flags));
}

template <class T, int N> T last_of(const SArray<T, N>& values) { return values(N - 1); }

void stack_arrays() {
  const SArray<double, 2, 2> matrix{};
  matrix(0, 1) = 2;
  matrix(1, 0) = 3;
  const SArray_F<int, Bnds{-1, 1}> line{};
  line = 4;
  line(1) = 5;
  CHECK(intrinsics::sum(line) == 13 && line.num_elements == 3);
  SArray<double, 2> vector;
  vector = 1;
  CHECK(last_of(intrinsics::matmul_rc(matrix, vector)) == 3);
  const SArray<std::int64_t, 2> extents = Array<int**>("a", 6, 7).extents();
  const squall::SArray<double, 2> plain = vector;
  CHECK(last_of(extents) == 7 && plain(1) == 1);
  static_assert(
      !componentwise::compatible_stack_operands<SArray<int, 3>, SArray_F<int, Bnds{1, 3}>>);
  static_assert(intrinsics::compatible_merge_arrays<Array<int*>, Array<float*>>);
  static_assert(!intrinsics::compatible_merge_arrays<Array<int*>, Array<int**>>);
}

void loops_and_views() {
  const LoopSpec_F loop(-3, 8, 2);
  CHECK(loop.l == -3 && loop.u == 8 && loop.s == 2 && loop.index_range() == 6 && loop.valid());
  const Bounds_F<2> bounds(3, loop);
  int j = 0;
  int i = 0;
  bounds.unpack(13, j, i);
  CHECK(bounds.nIter == 18 && j == 3 && i == -1);

  const Array<int**> visits("visits", 5, 7);
  const Config<128> tiled(2, 4);
  CHECK(tiled.Thr == 128 && tiled.tiles[1] == 4 && tiled.tiles[2] == 1);
  parallel_for(SimpleBounds<2>(5, 7), KOKKOS_LAMBDA(int a, int b) { visits(a, b) += a; }, tiled);
  const Kokkos::View<int*, Kokkos::HostSpace> row("row", 7);
  visits.slice<1>(4, Kokkos::ALL).deep_copy_to(row);
  CHECK(row(6) == 4 && intrinsics::sum(visits) == 70);
}

template <class Work> bool is_refused(const Work& work) try {
  work();
  return false;
} catch (const std::runtime_error&) {
  return true;
}

void conversions(int rank, int ranks) {
  SimplePNetCDF file;
  file.create("converted.nc");
  file.create_dim("one", 1);
  file.create_dim("ranks", ranks);
  file.create_var<float>("narrow", {"ranks"});
  file.create_var<int>("time", {"one"});
  file.create_var<int>("never_written", {"ranks"});
  const Array<double*, Kokkos::HostSpace> value("value", 1);
  value(0) = rank == ranks - 1 ? 1e300 : 0;
  CHECK(is_refused([&] { file.write_all(value, "narrow", {rank}); }));
  value(0) = 0.1;
  file.write_all(value, "narrow", {rank});
  file.read_all(value, "narrow", {0});
  CHECK(value(0) == static_cast<double>(0.1F));
  file.begin_indep_data();
  if (yakl_mainproc()) file.write(1.0, "time");
  file.end_indep_data();
  file.close();
  file.open("converted.nc", NC_NOWRITE);
  file.close();

  int id = 0;
  long time = 0;
  double narrow = 0;
  const MPI_Offset start = 0;
  const MPI_Offset count = 1;
  CHECK(ncmpi_open(MPI_COMM_WORLD, "converted.nc", NC_NOWRITE, MPI_INFO_NULL, &id) == NC_NOERR);
  pnetcdf_get_vara_all(id, 0, &start, &count, &narrow);
  CHECK(is_refused([&] { pnetcdf_put_vara_all(id, 0, &start, &count, &narrow); }));
  ncmpi_begin_indep_data(id);
  pnetcdf_get_var1(id, 1, &time);
  CHECK(time == 1 && narrow == value(0) && ncmpi_close(id) == NC_NOERR);
  if (!yakl_mainproc()) return;

  SimpleNetCDF serial;
  serial.open("converted.nc");
  const Array<bool*, Kokkos::HostSpace> flag("flag", 1);
  serial.read(flag, "time");
  serial.create("unlimited.nc");
  serial.createDim("first");
  CHECK(flag(0) && is_refused([&] { serial.createDim("second"); }));
}

int main(int argc, char** argv) try {
  CHECK(yakl_mainproc());
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK(yakl_mainproc() == (rank == 0));
  if (yakl_mainproc()) std::cout << "debug " << kokkos_debug << kokkos_bounds_debug << '\n';
  gatorInit();
  gatorDeallocate(gatorAllocate(100));
  standard_headers();
  launches_and_timers();
  tuned_launches();
  arrays_and_random_numbers();
  numbers_of_yakl();
  stack_arrays();
  loops_and_views();
  found_by_its_bounds();
  conversions(rank, ranks);
  if (yakl_mainproc()) serial_file();
  parallel_file(rank, ranks);
  gatorFinalize();
  CHECK(Kokkos::is_finalized());
  MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
