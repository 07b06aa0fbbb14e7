#include <squall/array/transfer.hpp>
#include <squall/io/array_io.hpp>

#include <support/testing.hpp>

namespace squall::test {
namespace {

using Mode = NetcdfFile::Mode;

TEST(ArrayIo, FortranOrderAppearsReversed) {
  const Scratch scratch;
  int values[]{1, 2, 3, 4, 5, 6};
  {
    NetcdfFile file(world(), scratch / "f.nc", Mode::create);
    write_array(file, "f", Array_F<int**, Kokkos::HostSpace>(values, {0, 1}, 3).createDeviceCopy(),
                {"x", "y"});
    write_array(file, "c", Array<int**, Kokkos::HostSpace>(values, 3, 2), {"y", "x"});
  }
  NetcdfFile file(world(), scratch / "f.nc", Mode::read);
  EXPECT_THAT(file.whole("f").count, ElementsAre(3, 2));
  EXPECT_EQ(read_array<Array<double**>>(file, "f").createHostCopy()(2, 0), 5.0);
  EXPECT_EQ(read_array<Array_F<int**>>(file, "c").createHostCopy()(1, 3), 5);
  EXPECT_THAT(error_of([&] { read_array<Array<int*>>(file, "f"); }), HasSubstr("rank 2, not 1"));
  EXPECT_THAT(error_of([&] { file.whole("g"); }), HasSubstr("it has: f, c"));
}

TEST(ArrayIo, EachHalfOfASplitCommunicatorWritesItsOwnFile) {
  const Scratch scratch;
  const int colour = world().rank() % 2;
  const Communicator half = world().split(colour);
  NetcdfFile file(half, scratch / text(colour, ".nc"), Mode::create);
  file.add_dimension("rank", half.size());
  file.add_variable<int>("who", {"rank"});
  write_block(file, "who", to_device("who", std::vector{world().rank()}), {half.rank()});
  file.sync();
  const auto all = to_vector(read_array<Array<int*>>(file, "who"));
  for (int rank = 0; rank < half.size(); ++rank) EXPECT_EQ(all.at(rank), 2 * rank + colour);
}

}  // namespace
}  // namespace squall::test
