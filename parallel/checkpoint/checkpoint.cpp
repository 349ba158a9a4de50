#include "parallel/checkpoint/checkpoint.hpp"

#include <algorithm>
#include <charconv>
#include <random>
#include <stdexcept>
#include <utility>

#include "parallel/machine/machine.hpp"
#include "parallel/machine/stopwatch.hpp"

namespace nqueens::parallel {

using core::UnitId;

namespace {

constexpr std::size_t kRunDigits = 12;

}  // namespace

std::string hex(std::uint64_t value, std::size_t least_digits) {
  std::string digits;
  for (; value != 0 || digits.size() < least_digits; value /= 16) {
    digits += "0123456789abcdef"[value % 16];
  }
  return {digits.rbegin(), digits.rend()};
}

std::string run_name(RunId run) { return hex(run, kRunDigits); }

std::optional<RunId> parse_run_name(std::string_view name) {
  RunId run = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), run, 16);
  return name.size() == kRunDigits && end == name.end() ? std::optional(run) : std::nullopt;
}

RunInfo new_run(const Shard& shard, std::string_view simd, int threads) {
  std::random_device entropy;
  std::set<Note> notes;
  if (shard.is_part) notes.insert({shard.kind(), shard.name()});
  if (!build_commit().empty()) notes.insert({"commit", build_commit()});
  return {.id = std::uniform_int_distribution<RunId>(0, (RunId{1} << 48) - 1)(entropy),
          .started = utc_now(),
          .version = NQUEENS_VERSION,
          .shard = (shard.is_part ? Shard{} : shard).name(),
          .simd = std::string(simd),
          .threads = static_cast<std::uint64_t>(threads),
          .cpu = cpu_name(),
          .notes = std::move(notes)};
}

// A line holds only printable ASCII, so a label is percent-encoded, as in a URL.
Note label_note(std::string_view label) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  if (label.empty() || label.size() > kMostLabelBytes || std::ranges::any_of(label, is_control)) {
    throw std::invalid_argument("a label must have 1 to " + std::to_string(kMostLabelBytes) +
                                " bytes, and no control character");
  }
  std::string value;
  for (const unsigned char byte : label) {
    // A reader starts a new line at "nqueens-checkpoint ", wherever that is.
    const bool is_plain = byte > ' ' && byte <= '~' && byte != '%' && !value.ends_with("nqueens");
    value += is_plain ? std::string(1, static_cast<char>(byte)) : '%' + hex(byte, 2);
  }
  return {"label", value};
}

std::string RunInfo::note(std::string_view key) const {
  const auto found = std::ranges::find(notes, key, &Note::key);
  return found == notes.end() ? "" : found->value;
}

std::string RunInfo::label() const {
  const std::string value = note("label");
  std::string label;
  for (std::size_t i = 0; i < value.size(); ++i) {
    unsigned char byte = 0;
    const char* const digits = value.data() + i + 1;
    const bool is_encoded = value[i] == '%' && i + 2 < value.size() &&
                            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    label += is_encoded ? static_cast<char>(byte) : value[i];
    if (is_encoded) i += 2;
  }
  return label;
}

std::optional<Shard> RunInfo::share() const {
  const std::string part = note("part");
  return part.empty() ? parse_shard(shard) : parse_shard(part, /*is_part=*/true);
}

void Checkpoint::sort_claims() {
  std::sort(claims.begin(), claims.end());
  claims.erase(std::unique(claims.begin(), claims.end()), claims.end());
}

void Checkpoint::add_run(RunInfo run) {
  RunInfo& known = runs[run.id];
  if (!known.is_described()) std::swap(known, run);
  known.notes.merge(run.notes);
}

void Checkpoint::absorb(const Checkpoint& other) {
  for (const auto& [id, run] : other.runs) add_run(run);
  for (const auto& [run, spent] : other.run_seconds) {
    run_seconds[run] = std::max(run_seconds[run], spent);
  }
  claims.insert(claims.end(), other.claims.begin(), other.claims.end());
}

bool Checkpoint::forget_run(RunId run) {
  const auto units = std::erase_if(claims, [&](const Claim& claim) { return claim.run == run; });
  return units + runs.erase(run) + run_seconds.erase(run) != 0;
}

void Checkpoint::drop_run(RunId run) {
  if (!forget_run(run)) {
    throw std::invalid_argument("there is no run " + run_name(run) +
                                "; 'nqueens status' lists the runs");
  }
  dropped_runs.insert(run);
}

bool Checkpoint::is_counting(RunId run) const {
  const auto found = runs.find(run);
  return found == runs.end() || found->second.is_counting();
}

std::span<const Claim> Checkpoint::claims_for(UnitId unit) const {
  const auto [first, last] = std::equal_range(
      claims.begin(), claims.end(), Claim{unit, 0, 0},
      [](const Claim& left, const Claim& right) { return left.unit < right.unit; });
  return {first, last};
}

void Checkpoint::for_each_unit(const std::function<void(std::span<const Claim>)>& visit) const {
  for (auto first = claims.begin(), last = first; first != claims.end(); first = last) {
    while (last != claims.end() && last->unit == first->unit) ++last;
    visit({first, last});
  }
}

std::vector<UnitId> Checkpoint::done_units() const {
  std::vector<UnitId> units;
  for_each_unit([&](std::span<const Claim> own) { units.push_back(own.front().unit); });
  return units;
}

std::vector<UnitId> Checkpoint::conflicts() const {
  std::vector<UnitId> units;
  for_each_unit([&](std::span<const Claim> own) {
    if (!agree(own)) units.push_back(own.front().unit);
  });
  return units;
}

void Checkpoint::require_no_conflict() const {
  const std::vector<UnitId> units = conflicts();
  if (units.empty()) return;
  std::string counts;
  for (const Claim& claim : claims_for(units.front())) {
    counts += (counts.empty() ? "" : ", ") + core::to_string(claim.count) + " from run " +
              run_name(claim.run);
  }
  const std::string others =
      units.size() == 1 ? "" : ", as do " + std::to_string(units.size() - 1) + " more";
  throw std::runtime_error("conflict: unit " + std::to_string(units.front()) +
                           " has different counts (" + counts + ")" + others +
                           "; 'nqueens verify FILE... --repair -o NEW' recounts them");
}

core::Count Checkpoint::sum(const UnitFilter& units) const {
  require_no_conflict();
  core::Count total = 0;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const bool is_repeat = i > 0 && claims[i].unit == claims[i - 1].unit;
    if (!is_repeat && units(claims[i].unit)) total = checked_sum(total, claims[i].count);
  }
  return total;
}

std::vector<Shard> Checkpoint::shards() const {
  std::vector<Shard> found;
  for (const auto& [id, run] : runs) {
    const std::optional<Shard> shard = run.share();
    if (run.is_counting() && shard && std::ranges::count(found, *shard) == 0) {
      found.push_back(*shard);
    }
  }
  return found;
}

std::size_t Checkpoint::runs_with(const Note& note) const {
  return std::ranges::count_if(runs, [&](const auto& entry) {
    return entry.second.is_counting() && entry.second.notes.contains(note);
  });
}

std::size_t Checkpoint::counting_runs() const {
  return std::ranges::count_if(runs, [](const auto& entry) { return entry.second.is_counting(); });
}

std::optional<RunInfo> Checkpoint::finished_by(const UnitFilter& units) const {
  std::map<RunId, UnitId> units_of_run;
  auto claim = claims.begin();
  for (UnitId unit = 0; unit < identity.unit_count; ++unit) {
    if (!units(unit)) continue;
    while (claim != claims.end() && claim->unit < unit) ++claim;
    if (claim == claims.end() || claim->unit != unit) return std::nullopt;
    for (; claim != claims.end() && claim->unit == unit; ++claim) ++units_of_run[claim->run];
  }
  if (units_of_run.empty()) return std::nullopt;
  const auto counted = [this](const auto& entry) {
    return std::pair(is_counting(entry.first), entry.second);
  };
  const RunId busiest = std::ranges::max_element(units_of_run, {}, counted)->first;
  return runs.contains(busiest) ? runs.at(busiest) : RunInfo{busiest};
}

double Checkpoint::seconds() const {
  double total = 0;
  for (const auto& [run, spent] : run_seconds) total += is_counting(run) ? spent : 0;
  return total;
}

bool agree(std::span<const Claim> claims) {
  return std::ranges::count(claims, claims.front().count, &Claim::count) == std::ssize(claims);
}

core::Count checked_sum(core::Count left, core::Count right) {
  if (left + right < left) {
    throw std::runtime_error("the counts add up to more than any board has; run 'nqueens verify'");
  }
  return left + right;
}

}  // namespace nqueens::parallel
