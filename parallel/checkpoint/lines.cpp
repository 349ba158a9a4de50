#include "parallel/checkpoint/lines.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace nqueens::parallel {
namespace {

constexpr int kCrcDigits = 8;

constexpr auto kCrcTable = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0xEDB88320);
    table[byte] = crc;
  }
  return table;
}();

/// Takes a line apart, word by word. A bad word spoils the whole line, so callers check only once,
/// at the end.
class Fields {
 public:
  explicit Fields(std::string_view text) : rest_(text) {}

  /// The text up to the next `separator`, less the `key` that it must start with.
  std::string_view word(std::string_view key = "", char separator = ' ') {
    const std::string_view text = rest_.substr(0, rest_.find(separator));
    rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
    if (text.starts_with(key)) return text.substr(key.size());
    is_spoilt_ = true;
    return "";
  }

  std::string_view rest(std::string_view key) { return word(key, '\n'); }

  std::uint64_t number(std::string_view key = "", int base = 10, char separator = ' ') {
    const std::string_view digits = word(key, separator);
    const char* last = digits.data() + digits.size();
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, value, base);
    is_spoilt_ |= error != std::errc() || end != last;
    return value;
  }

  bool is_good_so_far() const { return !is_spoilt_; }
  bool is_read_whole() const { return !is_spoilt_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool is_spoilt_ = false;
};

bool is_unprintable(char character) { return character < ' ' || character > '~'; }

/// The text as a line: with its checksum and its newline.
std::string sealed(std::string text, std::uint32_t previous_crc) {
  std::replace_if(text.begin(), text.end(), is_unprintable, '?');
  return text + ' ' + hex(crc32(text, previous_crc), kCrcDigits) + '\n';
}

/// The line without its checksum, if that is right.
std::optional<std::string_view> unsealed(std::string_view line, std::uint32_t previous_crc) {
  const auto space = line.rfind(' ');
  if (space == std::string_view::npos) return std::nullopt;
  const std::string_view text = line.substr(0, space);
  if (line.substr(space + 1) != hex(crc32(text, previous_crc), kCrcDigits)) return std::nullopt;
  if (std::any_of(text.begin(), text.end(), is_unprintable)) return std::nullopt;
  return text;
}

/// One spelling for each board, however the user posed it.
std::string board_text(const core::Board& board) {
  if (const auto rows = sole_row_set(board)) return "open=all row-set=" + hex(*rows);
  std::string open;
  for (int row = 0; row < board.size(); ++row) {
    open += (row == 0 ? "" : ",") + hex(board.open_columns(row));
  }
  return "open=" + (board.is_constrained() ? open : "all") + " row-set=none";
}

core::Board parse_board(Fields& fields) {
  core::Board board(static_cast<int>(std::min<std::uint64_t>(fields.number("n="), core::kMaxSize)));
  if (const auto open = fields.word("open="); open != "all") {
    Fields masks(open);
    for (int row = 0; row < board.size(); ++row) {
      const auto columns = static_cast<core::Mask>(masks.number("", 16, ','));
      for (int column = 0; column < board.size(); ++column) {
        if (!core::has_line(columns, column)) board.block(row, column);
      }
    }
  }
  if (const auto rows = fields.word("row-set="); rows != "none") {
    board.keep_row_set(Fields(rows).number("", 16) & core::all_lines(board.size()));
  }
  return board;
}

std::string header_text(const Identity& identity) {
  return std::string(kMagic) + std::to_string(kFormatVersion) +
         " n=" + std::to_string(identity.board.size()) + ' ' + board_text(identity.board) +
         " engine=" + std::string(core::engine_name(identity.engine)) +
         " list=" + identity.unit_list + " units=" + std::to_string(identity.unit_count);
}

bool parse_run(Checkpoint& checkpoint, Fields& fields) {
  const auto id = parse_run_name(fields.word());
  const RunInfo run{.id = id.value_or(0),
                    .started = std::string(fields.word("started=")),
                    .version = std::string(fields.word("version=")),
                    .shard = std::string(fields.word("shard=")),
                    .simd = std::string(fields.word("simd=")),
                    .threads = fields.number("threads="),
                    .cpu = std::string(fields.rest("cpu="))};
  if (!id || !fields.is_read_whole()) return false;
  checkpoint.add_run(run);
  return true;
}

bool parse_note(Checkpoint& checkpoint, Fields& fields) {
  const auto run = parse_run_name(fields.word());
  const std::string_view fact = fields.rest("");
  const std::size_t equals = fact.find_first_of("= ");
  if (!run || equals == 0 || equals == fact.npos || fact[equals] != '=') return false;
  const Note note{std::string(fact.substr(0, equals)), std::string(fact.substr(equals + 1))};
  checkpoint.add_run({.id = *run, .notes = {note}});
  return true;
}

bool parse_time(Checkpoint& checkpoint, Fields& fields) {
  const auto run = parse_run_name(fields.word());
  const std::uint64_t milliseconds = fields.number("ms=");
  if (!run || !fields.is_read_whole() || milliseconds >= std::uint64_t{1} << 48) return false;
  double& seconds = checkpoint.run_seconds[*run];
  seconds = std::max(seconds, static_cast<double>(milliseconds) / 1000);
  return true;
}

bool parse_unit(Checkpoint& checkpoint, Fields& fields) {
  const core::UnitId unit = fields.number();
  const auto count = core::parse_count(fields.word());
  const auto run = parse_run_name(fields.word());
  if (!count || !run || !fields.is_read_whole()) return false;
  if (unit >= checkpoint.identity.unit_count) return false;
  checkpoint.claims.push_back({unit, *run, *count});
  return true;
}

}  // namespace

std::uint32_t crc32(std::string_view text, std::uint32_t previous) {
  std::uint32_t crc = ~previous;
  for (const unsigned char byte : text) crc = kCrcTable[(crc ^ byte) % 256] ^ (crc >> 8);
  return ~crc;
}

std::optional<std::uint64_t> claimed_version(std::string_view line) {
  if (!line.starts_with(kMagic)) return std::nullopt;
  Fields fields(line.substr(kMagic.size()));
  const std::uint64_t version = fields.number();
  return fields.is_good_so_far() ? std::optional(version) : std::nullopt;
}

std::optional<Identity> parse_header(std::string_view line) {
  const auto text = unsealed(line, 0);
  if (!text || !text->starts_with(kMagic)) return std::nullopt;
  Fields fields(text->substr(kMagic.size()));
  if (fields.number() == kFormatVersion) {
    Identity identity{.board = parse_board(fields),
                      .engine = core::recorded_engine_named(fields.word("engine=")),
                      .unit_list = std::string(fields.word("list=")),
                      .unit_count = fields.number("units=")};
    // Writing it out again catches whatever the lenient reading above let through.
    if (header_text(identity) == *text) return identity;
  }
  throw std::invalid_argument("its header is of a newer format than this version reads");
}

LineFormat::LineFormat(const Identity& identity)
    : header_text_(header_text(identity)), header_crc_(crc32(header_text_ + '\n')) {}

std::string LineFormat::header() const { return sealed(header_text_, 0); }

std::string LineFormat::run(const RunInfo& run) const {
  std::string notes;
  for (const Note& note : run.notes) {
    notes += sealed("note " + run_name(run.id) + ' ' + note.key + '=' + note.value, header_crc_);
  }
  if (!run.is_described()) return notes;
  const std::string text = "run " + run_name(run.id) + " started=" + run.started +
                           " version=" + run.version + " shard=" + run.shard + " simd=" + run.simd +
                           " threads=" + std::to_string(run.threads) + " cpu=" + run.cpu;
  // The notes go on both sides, so that no cut and no one damaged line leaves the run without them.
  // A lost unit is counted again, but a lost note would change what `resume` prints.
  return notes + sealed(text, header_crc_) + notes;
}

std::string LineFormat::time(RunId run, double seconds) const {
  return sealed("time " + run_name(run) + " ms=" + std::to_string(std::llround(seconds * 1000)),
                header_crc_);
}

std::string LineFormat::unit(const Claim& claim) const {
  return sealed("unit " + std::to_string(claim.unit) + ' ' + core::to_string(claim.count) + ' ' +
                    run_name(claim.run),
                header_crc_);
}

bool LineFormat::parse_into(Checkpoint& checkpoint, std::string_view line) const {
  const auto text = unsealed(line, header_crc_);
  if (!text) return false;
  Fields fields(*text);
  const std::string_view kind = fields.word();
  if (kind == "unit") return parse_unit(checkpoint, fields);
  if (kind == "time") return parse_time(checkpoint, fields);
  if (kind == "note") return parse_note(checkpoint, fields);
  return kind == "run" && parse_run(checkpoint, fields);
}

}  // namespace nqueens::parallel
