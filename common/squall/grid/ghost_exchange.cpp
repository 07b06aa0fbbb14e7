#include <squall/grid/ghost_exchange.hpp>

#include <utility>

namespace squall {
namespace {

Array<std::uint64_t*> buffer_for(const std::string& label, const std::vector<HaloMessage>& parts) {
  return Array<std::uint64_t*>(label, parts.empty() ? 0 : parts.back().part.end());
}

bool has_layout(const FieldView& field, const FieldView& layout) {
  return field.is_single == layout.is_single && field.faces == layout.faces &&
         std::ranges::equal(field.strides, layout.strides) &&
         std::ranges::equal(field.ghosts, layout.ghosts);
}

}  // namespace

GhostExchange::GhostExchange(const Grid& grid, const FieldList& fields, const GhostChoice& choice)
    : GhostExchange(grid.comm(), fields, {grid, fields, choice.depths, choice.corners}) {}

GhostExchange::GhostExchange(const Communicator& comm, const FieldList& fields,
                             const detail::ExchangePlan& plan)
    : fields_(fields),
      packs_(plan.packs),
      wraps_(plan.wraps),
      unpacks_(plan.unpacks),
      outgoing_(buffer_for("squall::grid::halo::outgoing", plan.sends)),
      incoming_(buffer_for("squall::grid::halo::incoming", plan.receives)),
      messages_(comm, comm.halo_path(), outgoing_, plan.sends, incoming_, plan.receives) {
  for (const FieldView* const field : fields) layouts_.push_back(*field);
  Kokkos::fence("squall::grid::exchange");  // Its kernels may run on any instance.
}

detail::ExchangeArrays GhostExchange::arrays_with(const Array<std::uint64_t*>& buffer) const {
  detail::ExchangeArrays arrays{};
  for (std::size_t f = 0; f < fields_.size(); ++f) {
    require(has_layout(*fields_[f], layouts_[f]), "field ", f,
            " of an exchange has been replaced by one of another layout");
    arrays[f] = fields_[f]->first;
  }
  arrays[detail::ExchangePlan::buffer] = buffer.data();
  return arrays;
}

void GhostExchange::pack(const DefaultExec& exec) {
  static const std::string label = "squall::grid::halo::pack";
  require(!is_started_, "an exchange has been started twice");
  packs_.launch(exec, label, arrays_with(outgoing_));
}

void GhostExchange::wrap(const DefaultExec& exec) {
  static const std::string label = "squall::grid::halo::wrap";
  wraps_.launch(exec, label, arrays_with(outgoing_));
}

void GhostExchange::unpack(const DefaultExec& exec) {
  static const std::string label = "squall::grid::halo::unpack";
  unpacks_.launch(exec, label, arrays_with(incoming_));
}

void GhostExchange::start(const DefaultExec& exec) {
  pack(exec);
  is_started_ = true;
  messages_.start(exec);
  wrap(exec);
}

void GhostExchange::finish(const DefaultExec& exec) {
  require(std::exchange(is_started_, false), "an exchange cannot finish before it has started");
  messages_.finish(exec);
  unpack(exec);
}

void GhostExchange::run(const DefaultExec& exec) {
  pack(exec);
  wrap(exec);
  messages_.run(exec);
  unpack(exec);
}

}  // namespace squall
