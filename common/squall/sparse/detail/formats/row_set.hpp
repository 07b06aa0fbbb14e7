#pragma once

// What the plain formats share. They are built on the host, once for each Part of the rows.

#include <squall/sparse/format.hpp>

namespace squall::sparse {

/// The rows of one Part.
struct RowSet {
  const Matrix& matrix;
  Layout layout;
  std::vector<int> rows;  ///< numbered from this rank's first

  RowSet(const Source& source, Part part)
      : matrix(source.matrix.on_host()), layout(source.ghosts.layout()) {
    for (int row = 0; row < matrix.own.size; ++row) {
      // Columns rise, so if a row has ghosts, one of them is at an end.
      const bool has_ghosts =
          length(row) > 0 && (layout.is_ghost(matrix.columns[matrix.starts[row]]) ||
                              layout.is_ghost(matrix.columns[matrix.starts[row + 1] - 1]));
      if (has_ghosts == (part == Part::boundary)) rows.push_back(row);
    }
  }

  Index length(int row) const { return matrix.starts[row + 1] - matrix.starts[row]; }
  /// The place in x that entry n multiplies.
  int column(Index n) const { return layout.place(matrix.columns[n]); }
};

/// A RowSet on the device, and the kernel that multiplies it.
class RowFormat {
public:
  virtual ~RowFormat() = default;

  /// Queues on `exec` the kernels that set those rows of y.
  virtual void multiply(const DefaultExec& exec, const double* x, double* y) const = 0;
  virtual std::string description() const = 0;
  double bytes() const { return bytes_; }

protected:
  /// Copies a part of the format to the device, and counts its bytes.
  template <class T> Array<const T*> upload(const std::string& name, const std::vector<T>& values) {
    bytes_ += static_cast<double>(values.size() * sizeof(T));
    return to_device("squall::sparse::" + name, values);
  }

private:
  double bytes_ = 0;
};

/// A Format that is one RowFormat for each Part.
template <class Rows> class TwoRowSets : public Format {
public:
  explicit TwoRowSets(const Source& source)
      : interior_(RowSet(source, Part::interior)), boundary_(RowSet(source, Part::boundary)) {}

  void multiply(const DefaultExec& exec, Part part, const double* x, double* y) const override {
    (part == Part::interior ? interior_ : boundary_).multiply(exec, x, y);
  }
  std::string description() const override {
    return (boundary_.bytes() > interior_.bytes() ? boundary_ : interior_).description();
  }
  double bytes() const override { return interior_.bytes() + boundary_.bytes(); }

private:
  Rows interior_;
  Rows boundary_;
};

}  // namespace squall::sparse
