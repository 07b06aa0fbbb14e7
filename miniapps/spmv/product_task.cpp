#include <spmv/task.hpp>

#include <spmv/product.hpp>
#include <spmv/verify.hpp>

namespace squall::spmv {
namespace {

class ProductTask : public Task {
public:
  ProductTask(Recipe recipe, int products, const Communicator& comm)
      : recipe_(std::move(recipe)),
        products_(products),
        comm_(comm),
        matrix_(generate(recipe_, /*seed=*/0, comm_)),
        entries_(comm_.sum(static_cast<double>(matrix_.entries()))),
        product_(matrix_, "tuned", comm_) {}

  std::string description() const override {
    return text(products_, " products with ", recipe_.kind, ':', recipe_.size);
  }

  void run() override {
    for (int n = 0; n < products_; ++n) product_.multiply();
  }

  std::uint64_t take_digest() override { return comm_.sum(product_.take_digest()); }

  std::vector<Check> verify() override {
    const DeviceMatrix matrix = std::move(matrix_);  // Its memory is free from now on.
    return {verify_rows(matrix, product_.y(), comm_)};
  }

  Work work() const override {
    const double flops = products_ * 2 * entries_;
    return {flops,
            flops,
            products_ * comm_.sum(product_.bytes()),
            {{Access::reading, product_.bytes()}}};
  }

private:
  Recipe recipe_;
  int products_;
  Communicator comm_;
  DeviceMatrix matrix_;
  double entries_;
  Product product_;
};

}  // namespace

std::unique_ptr<Task> make_product_task(const std::string& kind, double side, int products,
                                        const TaskRanks& ranks) {
  return std::make_unique<ProductTask>(recipe_for(kind, side, ranks), products, ranks.comm);
}

}  // namespace squall::spmv
