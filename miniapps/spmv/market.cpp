#include <spmv/market.hpp>

#include <spmv/market_syntax.hpp>
#include <spmv/shared_parser.hpp>
#include <spmv/text_file.hpp>

#include <squall/runtime/table.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace squall::spmv {
namespace {

constexpr std::int64_t longest_line = 1 << 16;

/// Collective. A file with a symmetry may list an entry in either triangle, but not in both.
void require_no_mirror_images(const std::string& name, const MarketHeader& header,
                              const std::vector<Entry>& entries, const Communicator& comm) {
  if (header.symmetry == MarketHeader::Symmetry::general) return;
  const int parts = header.shape().parts;
  const auto is_above = [&](const Entry& entry) { return entry.row / parts < entry.column; };
  const auto is_below = [&](const Entry& entry) { return entry.row / parts > entry.column; };
  if (!comm.any(std::any_of(entries.begin(), entries.end(), is_above)) ||
      !comm.any(std::any_of(entries.begin(), entries.end(), is_below)))
    return;

  // Folded into one triangle and summed, the entries are counted for each side.
  constexpr double one_above = 0x1p32;
  std::vector<Entry> folded;
  for (const Entry& entry : entries) {
    if (is_above(entry)) folded.push_back({entry.column, entry.row / parts, one_above});
    if (is_below(entry)) folded.push_back({entry.row / parts, entry.column, 1});
  }
  const Matrix counts = assemble({header.rows, header.columns}, std::move(folded), comm);
  comm.all_succeed([&] {
    for (std::int64_t row = 0; row < counts.own.size; ++row) {
      for (auto n = counts.starts[row]; n < counts.starts[row + 1]; ++n) {
        require(counts.values[n] < one_above || std::fmod(counts.values[n], one_above) == 0, name,
                ": the entry (", counts.own.first + row + 1, ", ", counts.columns[n] + 1,
                ") and its mirror image are both listed; list one triangle, or call the matrix "
                "general");
      }
    }
  });
}

class Reader {
public:
  Reader(const std::string& path, const Communicator& comm, std::int64_t block_bytes,
         const Notes& notes)
      : path_(path), comm_(comm), block_bytes_(block_bytes) {
    comm.all_succeed([&] {
      const std::string& member = file_.emplace(path).source().member;
      if (const auto& others = file_->source().other_members; !others.empty()) {
        notes.assumed("the matrix in ", path, " is ", member);
        notes.ignored("the other files in ", path, ": ", printable(comma_list(others)));
      }
      if (!member.empty()) path_ += " (" + member + ")";
      read_header();
    });
  }

  MarketSize size() const {
    const double copies =
        header_.shape().parts * (header_.symmetry == MarketHeader::Symmetry::general ? 1 : 2);
    return {header_.shape(), static_cast<double>(header_.listed) * copies};
  }

  void require_memory() const {
    require_room(comm_,
                 text(place(lines_), "a matrix of ", header_.rows, " x ", header_.columns, " with ",
                      header_.listed, " entries"),
                 header_.shape(), size().entries);
  }

  void parse() {
    entries_.reserve(static_cast<std::size_t>(size().entries / comm_.size()));
    // In each round every rank parses one block, and then all learn where theirs stands in the
    // file.
    for (std::int64_t block = comm_.rank(); read_round(block);) block += comm_.size();
    comm_.all_succeed([&] {
      require(listed_ == header_.listed, place(lines_), "the file ends after ", listed_, " of the ",
              header_.listed, " entries that the header declares");
    });
    require_no_mirror_images(path_, header_, entries_, comm_);
    add_mirror_images(header_, entries_);
  }

  Matrix matrix() { return assemble(header_.shape(), std::move(entries_), comm_); }

private:
  std::string place(std::int64_t line) const { return text(path_, ", line ", line, ": "); }

  /// A small packed file could otherwise go on with blanks or comments almost for ever.
  void require_worth_unpacking(std::int64_t text_bytes) const {
    constexpr std::int64_t spare = 1 << 24;
    constexpr std::int64_t bytes_an_entry = 256;
    if (file_->source().is_packed && text_bytes > spare + bytes_an_entry * listed_) {
      fail("the unpacked text passes the limit of ", bytes_text(spare), " and ", bytes_an_entry,
           " bytes for each entry");
    }
  }

  void read_header() {
    try {
      for (bool done = false; !done;) {
        ++lines_;
        std::string_view rest = file_->window(body_, 256);
        if (rest.find('\n') == std::string_view::npos) rest = file_->window(body_, longest_line);
        require(!rest.empty(), "the file ends before its header does");
        const std::string_view line = rest.substr(0, rest.find('\n'));
        done = header_.read_line(line);
        require(std::ssize(line) < longest_line, "the line is longer than ", longest_line,
                " bytes");
        body_ += std::ssize(line) + 1;
        require_worth_unpacking(body_);
      }
      require(2 * static_cast<double>(header_.listed) <= file_->source().most_bytes,
              "the header declares ", header_.listed,
              " entries, more than a file of this size can hold");
    } catch (const Error& error) {
      fail(place(lines_), error.what());
    }
  }

  /// Parses the lines that start in a block. Returns nothing if the file ends before the block.
  std::optional<ParsedLines> parse_block(std::int64_t block, std::int64_t most) {
    std::string_view seen;
    try {
      require_worth_unpacking(body_ + (block - comm_.rank()) * block_bytes_);
      seen = file_->window(body_ + block * block_bytes_ - 1, block_bytes_ + longest_line);
    } catch (const Error& error) {
      return ParsedLines{0, 0, error.what()};
    }
    if (seen.size() <= 1) return std::nullopt;
    const std::size_t before = seen.substr(0, block_bytes_).find('\n');
    if (before == std::string_view::npos) return ParsedLines{};
    std::size_t end = seen.find('\n', block_bytes_);
    const bool too_long =
        end == std::string_view::npos && std::ssize(seen) == block_bytes_ + longest_line;
    if (too_long) end = seen.rfind('\n');
    const std::string_view lines = seen.substr(before + 1, std::min(end, seen.size()) - before);
    ParsedLines parsed = parser_.parse(lines, header_, most, entries_);
    if (too_long && parsed.error.empty())
      parsed.error = text("the line is longer than ", longest_line, " bytes");
    return parsed;
  }

  bool read_round(std::int64_t block) {
    struct Counts {
      std::int64_t lines;
      std::int64_t listed;
      bool past_end;
    };
    const std::size_t first_entry = entries_.size();
    const auto found = parse_block(block, header_.listed);
    ParsedLines own = found.value_or(ParsedLines{});
    const std::vector<Counts> all = comm_.all_gather(Counts{own.lines, own.listed, !found});
    std::int64_t lines_before = 0;
    std::int64_t listed_before = 0;
    for (int rank = 0; rank < comm_.size(); ++rank) {
      if (rank == comm_.rank()) std::tie(lines_before, listed_before) = std::pair(lines_, listed_);
      lines_ += all[rank].lines;
      listed_ += all[rank].listed;
    }
    comm_.all_succeed([&] {
      const std::int64_t room = header_.listed - listed_before;
      if (own.listed > room) own = parse_block(block, room).value_or(own);  // Finds the line.
      if (!own.error.empty()) fail(place(lines_before + own.lines + 1), own.error);
    });
    if (header_.is_array)
      place_array_entries(header_, listed_before, own.listed, entries_.data() + first_entry);
    return !all.back().past_end;
  }

  std::string path_;
  Communicator comm_;
  std::int64_t block_bytes_;
  std::optional<TextFile> file_;
  MarketHeader header_;
  SharedParser parser_;
  std::int64_t body_ = 0;    // where the entries start in the text
  std::int64_t lines_ = 0;   // read so far, by all ranks
  std::int64_t listed_ = 0;  // likewise
  std::vector<Entry> entries_;
};

}  // namespace

Matrix read_market(const std::string& path, const Communicator& comm, std::int64_t block_bytes,
                   const Notes& notes) {
  const ScopedTimer timer("read", Fence::no);
  Reader reader(path, comm, block_bytes, notes);
  reader.require_memory();
  timer_start("parse", Fence::no);
  reader.parse();
  timer_stop("parse", Fence::no);
  const ScopedTimer assembly("assemble", Fence::no);
  return reader.matrix();
}

MarketPreview preview_market(const std::string& path, const Communicator& comm, double most_bytes) {
  Reader reader(path, comm, market_block_bytes, {});
  const MarketSize size = reader.size();
  if (host_bytes(size.shape, size.entries) > most_bytes) return {size, std::nullopt};
  reader.parse();
  return {size, reader.matrix()};
}

}  // namespace squall::spmv
