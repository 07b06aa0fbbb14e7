// What SimpleNetCDF and SimplePNetCDF refuse. tests/yakl has the calls that succeed.

#include <squall/array/array_f.hpp>
#include <squall/array/transfer.hpp>
#include <squall/io/simple/simple_netcdf.hpp>
#include <squall/io/simple/simple_pnetcdf.hpp>

#include <support/testing.hpp>

namespace squall::test {

#define EXPECT_REFUSED(call, words) EXPECT_THAT(error_of([&] { call; }), HasSubstr(words))

#ifdef SQUALL_WITH_NETCDF4
TEST(SimpleNetCDF, RefusesEveryMismatchAndKeepsTheFile) {
  const Scratch scratch;
  const std::string path = scratch / "a.nc";
  const Array<int**> a("a", 2, 3);
  a = 4;
  SimpleNetCDF file;
  EXPECT_REFUSED(file.varExists("a"), "no NetCDF file is open");
  EXPECT_REFUSED(file.open(path), "a.nc");
  file.create(path);
  file.write(a, "a", {"y", "x"});
  file.write1(a, "series", {"y", "x"}, 0);
  file.writeGlobalAttribute(std::vector{1.0, 2.0}, "pair");

  EXPECT_REFUSED(file.write(a.as<float>(), "a", {"y", "x"}), "has the type int, not float");
  EXPECT_REFUSED(file.write(a, "a", {"x", "y"}), "other dimensions");
  EXPECT_REFUSED(file.write(a, "b", {"z"}), "has rank 2, but 1 dimensions");
  EXPECT_REFUSED(file.write(a, "b", {"z", "y"}), "extent 3, but the dimension \"y\"");
  EXPECT_REFUSED(file.write(a, "b", {"z", "z"}), "extent 3, but the dimension \"z\"");
  EXPECT_FALSE(file.dimExists("z") || file.varExists("b"));
  EXPECT_REFUSED(file.write1(Array<int**>("b", 2, 2), "series", {"y", "x"}, 1), "extent 2");
  EXPECT_REFUSED(file.write1(a, "series", {"y", "x"}, -1), "from -1 on");
  EXPECT_REFUSED(file.read(Array<int**>("b", 3, 2), "a"), "length 2 along \"y\"");
  EXPECT_REFUSED(file.read(Array_F<int**>("b", 2, 3), "a"), "length 2 along \"y\"");
  EXPECT_REFUSED(file.read(Array<int**>(), "a"), "extent 0");
  EXPECT_REFUSED(file.read(Array<int*>("b", 6), "a"), "has rank 2, not 1");
  EXPECT_REFUSED(file.read(a, "absent"), "no variable \"absent\"");
  EXPECT_REFUSED(file.getDimSize("absent"), "no dimension \"absent\"");
  EXPECT_REFUSED(file.readGlobalAttribute<double>("pair"), "2 values, not one");
  EXPECT_REFUSED(file.readGlobalAttribute<std::string>("pair"), "type double, not char");
  EXPECT_REFUSED(file.readVariableAttribute<int>("a", "pair"), "lacks the attribute \"a:pair\"");
  EXPECT_REFUSED(file.create(path, NETCDF_MODE_NEW), "exists");

  file.open(path);
  EXPECT_REFUSED(file.write(1, "more"), "read only");
  const auto back = a.createDeviceObject();
  file.read(back, "a");
  EXPECT_EQ(to_vector(back), std::vector<int>(6, 4));
  EXPECT_EQ(file.getDimSize("unlim"), 1U);
}

TEST(SimpleNetCDF, AddsToAFileOfPnetCDF) {
  const Scratch scratch;
  SimplePNetCDF classic(MPI_COMM_SELF);
  classic.create(scratch / "a.nc", NC_CLOBBER | NC_64BIT_OFFSET);
  classic.create_dim("x", 2);
  classic.close();
  SimpleNetCDF file;
  file.open(scratch / "a.nc", NETCDF_MODE_WRITE);
  file.write(to_device("name", std::vector{'o', 'k'}), "name", {"x"});
  file.write(3.0, "three");
  file.close();

  classic.open(scratch / "a.nc");
  const Array<char*> name("name", 2);
  classic.read_all(name, "name", {0});
  EXPECT_THAT(to_vector(name), ElementsAre('o', 'k'));
}
#endif

TEST(SimplePNetCDF, OneRanksMismatchIsAnErrorOnAll) {
  const Scratch scratch;
  const std::string path = scratch / "a.nc";
  const int rank = world().rank();
  const bool last = rank == world().size() - 1;
  const Array<int*> own("own", 2);
  own = rank + 1;
  SimplePNetCDF file;
  file.create(path, NC_NOCLOBBER);
  file.create_dim("x", 2 * world().size());
  file.create_var<int>("a", {"x"});
  file.write_all(own, "a", {2 * rank});

  EXPECT_REFUSED(file.write_all(own, "a", {2 * rank + (last ? 1 : 0)}), "has the extent 2 from");
  EXPECT_REFUSED(file.read_all(own, last ? "b" : "a", {0}), "no variable \"b\"");
  EXPECT_REFUSED(file.read_all(own, "a", {0, 0}), "the start has 2 numbers");
  EXPECT_REFUSED(file.read_all(own.as<unsigned>(), "a", {0}), "type int, not uint");
  EXPECT_REFUSED(file.write(own, "a"), "only between begin_indep_data");
  file.begin_indep_data();
  EXPECT_REFUSED(file.write(1, "a"), "has rank 1, not 0");
  EXPECT_REFUSED(file.create(path, NC_NOCLOBBER), "exists already");

  file.open(path);
  file.read_all(own, "a", {0});
  EXPECT_THAT(to_vector(own), ElementsAre(1, 1));
}

TEST(SimplePNetCDF, EachHalfOfACommunicatorWritesItsOwnFile) {
  const Scratch scratch;
  const int colour = world().rank() % 2;
  const Communicator half = world().split(colour);
  const Array<float**> record("record", 1, 1);
  record = colour + 1;
  SimplePNetCDF file(half.get());
  file.create(scratch / text(colour, ".nc"));
  file.create_dim("t", NC_UNLIMITED);
  file.create_dim("x", half.size());
  file.create_var<float>("a", {"t", "x"});
  file.write_all(record, "a", {2, half.rank()});
  file.close();

  file.open(scratch / text(colour, ".nc"), NC_NOWRITE);
  record = 0;
  file.read_all(record, "a", {2, 0});
  EXPECT_EQ(file.get_dim_size("t"), 3);
  EXPECT_THAT(to_vector(record), ElementsAre(colour + 1));
}

}  // namespace squall::test
