#include <squall/sparse/coloured_matrix.hpp>

#include <squall/array/transfer.hpp>
#include <squall/sparse/detail/coloured/steps.hpp>
#include <squall/sparse/detail/each.hpp>

#include <cmath>

namespace squall::sparse {

ColouredMatrix::ColouredMatrix(const LocalRows& matrix, const Array<const int*>& coarse_rows,
                               const Communicator& comm, HaloPath path, const DefaultExec& exec)
    : exec_(exec), rows_(matrix.own), lists_(matrix.halo) {
  comm.all_succeed([&] {
    format_ = coloured::SlicedRows(matrix, coarse_rows);
    lists_.sent = entries_at(format_.places, lists_.sent);
    ghosts_ = Array<double*>(uninitialized("squall::sparse::ghosts"), lists_.ghost_count());
    halo_ = std::make_unique<VectorHalo>(lists_, comm, path);
  });
}

void ColouredMatrix::apply(const Array<double*>& x, const Array<double*>& y) {
  static const std::string label = "squall::sparse::coloured::product";
  require(std::ssize(x) == rows_.size && std::ssize(y) == rows_.size,
          "this rank's x and y must have ", rows_.size, " entries, not ", x.size(), " and ",
          y.size());
  require(y.size() == 0 || x.data() != y.data(), "x and y must be different arrays");
  const coloured::SliceWork<coloured::Product> work{format_.view_of(format_.interleaved.data()),
                                                    format_.first_places.data(),
                                                    0,
                                                    {format_.diagonal.data(), x.data(), y.data()}};
  halo_->overlap(
      exec_, x.data(), ghosts_.data(),
      [&](const DefaultExec& on) {
        launch(on, label, work, std::ssize(format_.first_places) * coloured::slice_rows,
               format_.mean_length());
      },
      [](const DefaultExec&) {});
  format_.ghost_rows.multiply(exec_, ghosts_.data(), coloured::AddTo{y.data()});
}

std::string ColouredMatrix::description() const {
  const auto& by_width = format_.totals.places_by_width;
  const auto places = static_cast<double>(by_width[0] + by_width[1] + by_width[2]);
  std::string words =
      text(colours(), colours() == 1 ? " colour" : " colours", " in slices of 32 rows");
  if (places == 0) return words;
  for (int width = 0; width < 3; ++width) {
    if (by_width[width] == 0) continue;
    words += text(", ", std::nearbyint(100 * static_cast<double>(by_width[width]) / places),
                  "% with ", 8 << width, "-bit columns");
  }
  const auto entries =
      static_cast<double>(format_.entries - rows_.size - std::ssize(format_.ghost_rows.values));
  return words + text(", ", std::nearbyint(100 * (1 - entries / places)), "% stored zeros");
}

double ColouredMatrix::bytes() const {
  const auto& bytes = format_.totals.bytes;
  return static_cast<double>(bytes[0] + bytes[1] + bytes[2] +
                             12 * std::ssize(format_.ghost_rows.values) + 3 * 8 * rows_.size);
}

}  // namespace squall::sparse
