#include <hpcg/problem/request.hpp>

#include <squall/io/files.hpp>

#include <algorithm>
#include <filesystem>

namespace squall::hpcg {
namespace {

constexpr const char* usual_dat = "hpcg.dat";
constexpr std::int64_t usual_side = 104;

void take_from_file(Request& request, const Communicator& comm, const Notes& notes) {
  std::string content;
  comm.on_root([&] { content = read_text("input", request.dat, 1 << 16); });
  const Request file = parse_dat(comm.broadcast(content), request.dat);
  const auto take = [&](const std::string& name, std::int64_t& own, std::int64_t given) {
    if (own != 0 && given != 0 && own != given)
      notes.ignored(name, " = ", given, " in ", request.dat);
    if (own == 0) own = given;
  };
  for (int d = 0; d < 3; ++d) {
    if (!request.memory_share) take(text('n', "xyz"[d]), request.sides[d], file.sides[d]);
    take(text("np", "xyz"[d]), request.ranks[d], file.ranks[d]);
  }
  if (request.memory_share)
    notes.ignored("the extents in ", request.dat, ", because of --memory-share");
  if (request.seconds && request.seconds != file.seconds)
    notes.ignored("the time of ", *file.seconds, " s in ", request.dat);
  if (!request.seconds) request.seconds = file.seconds;
}

}  // namespace

Request complete(Request request, const Communicator& comm, const Notes& notes) {
  const bool has_size = request.sides != Point{} || request.memory_share;
  std::error_code ignored;
  const bool finds_file =
      request.dat.empty() &&
      comm.broadcast(comm.is_root() && exists(std::filesystem::symlink_status(usual_dat, ignored)));
  if (finds_file && has_size) notes.ignored(usual_dat, ", since a size is given");
  if (finds_file && !has_size) {
    request.dat = usual_dat;
    notes.assumed("the settings of ", usual_dat, " in the working folder");
  }
  if (!request.dat.empty()) take_from_file(request, comm, notes);
  if (!request.seconds) notes.assumed("a time of 0 s, which gives one set; --rt asks for more");
  request.seconds = request.seconds.value_or(0);
  if (request.memory_share) return request;

  const std::int64_t longest = std::ranges::max(request.sides);
  if (std::ranges::count(request.sides, 0) > 0) {
    std::ranges::replace(request.sides, 0, longest > 0 ? longest : usual_side);
    notes.assumed(box_text(request.sides), " points on each rank");
  }
  require_good_box(request.sides);
  return request;
}

}  // namespace squall::hpcg
