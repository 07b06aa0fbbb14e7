#include <squall/sparse/variants.hpp>

namespace squall::sparse {

// They are defined in formats/.
std::unique_ptr<Format> make_row_a_thread(const Source&);
std::unique_ptr<Format> make_lanes_a_row(const Source&);
std::unique_ptr<Format> make_merge_path(const Source&);
std::unique_ptr<Format> make_sell(const Source&);
std::unique_ptr<Format> make_tuned(const Source&);

const std::vector<Variant>& variants() {
  static const std::vector<Variant> table{
      {"reference", "compressed rows, one row a thread", make_row_a_thread},
      {"vector", "compressed rows, several lanes a row", make_lanes_a_row},
      {"merge", "compressed rows, with rows and entries split evenly by merge path",
       make_merge_path},
      {"sell", "sliced ELLPACK with sorted rows, SELL-32-256", make_sell},
      {"tuned", "diagonals and streamed rows, with columns in as few bytes as the structure allows",
       make_tuned}};
  return table;
}

}  // namespace squall::sparse
