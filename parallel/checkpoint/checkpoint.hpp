// What checkpoint files hold, in memory.
//
// It is a set of claims, "this run found this count for this unit", and what is known of each run.
// So joining files is a union, and neither their order nor their overlaps matter. Two claims that
// differ on one unit are a conflict, and there is no total until it is settled.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parallel/checkpoint/identity.hpp"
#include "parallel/schedule/shard.hpp"

namespace nqueens::parallel {

/// 48 random bits, so that runs on any number of machines need not agree on their names.
using RunId = std::uint64_t;

/// What a device's run has for `simd`.
inline constexpr std::string_view kDeviceRun = "opencl";

// What a run has for `simd` if it only counted again what other runs had counted.
inline constexpr std::string_view kCheckerRun = "checker";  ///< With the slow checker.
inline constexpr std::string_view kRecountRun = "recount";  ///< With fast code, which notes name.

/// A further fact about a run. One whose key this version does not know is kept, and copied.
struct Note {
  std::string key;  ///< With no space and no equals sign.
  std::string value;

  auto operator<=>(const Note&) const = default;
};

/// The run's command asked for the solutions up to rotation and reflection.
inline Note unique_note() { return {"unique", "yes"}; }

inline constexpr std::size_t kMostLabelBytes = 100;

/// The user's name for a run, such as its machine's. Throws std::invalid_argument if it is empty,
/// too long, or has a control character.
Note label_note(std::string_view label);

/// One process's spell of counting, on its CPUs or on one device.
struct RunInfo {
  RunId id = 0;
  std::string started{};
  std::string version{};
  std::string shard{};
  std::string simd{};
  std::uint64_t threads = 0;
  std::string cpu{};
  std::set<Note> notes{};

  /// False if the run's own line was lost, which leaves only its ID and its notes.
  bool is_described() const { return !simd.empty(); }
  bool is_counting() const { return simd != kCheckerRun && simd != kRecountRun; }

  /// The value of the first note with this key, or else nothing.
  std::string note(std::string_view key) const;

  /// As the user gave it. It comes from a file, so it may hold any bytes.
  std::string label() const;

  /// The shard or the part that it worked on. A part's run has `shard=0/1`, and a note.
  std::optional<Shard> share() const;
};

/// A run that starts here and now, with a note of this build's commit.
RunInfo new_run(const Shard& shard, std::string_view simd, int threads);

/// In lower case, as every hexadecimal field of a checkpoint is written.
std::string hex(std::uint64_t value, std::size_t least_digits = 1);

/// A run's ID as text: twelve hexadecimal digits.
std::string run_name(RunId run);
std::optional<RunId> parse_run_name(std::string_view name);

struct Claim {
  core::UnitId unit;
  RunId run;
  core::Count count;

  auto operator<=>(const Claim&) const = default;
};

struct Checkpoint {
  Identity identity;
  std::map<RunId, RunInfo> runs{};
  std::map<RunId, double> run_seconds{};
  std::vector<Claim> claims{};     ///< In order, with no repeats: see sort_claims.
  std::set<RunId> dropped_runs{};  ///< So that a copy does not take them back.

  void sort_claims();

  /// Joins it with what is known of that run, whose line and notes may come in any order.
  void add_run(RunInfo run);

  /// Adds what another checkpoint of the same job holds. Call sort_claims after the last one.
  void absorb(const Checkpoint& other);

  /// Forgets all that the run wrote, and says whether there was anything.
  bool forget_run(RunId run);

  /// The same at a user's wish. Throws std::invalid_argument if the run wrote nothing here.
  void drop_run(RunId run);

  /// True too for a run of which nothing is known.
  bool is_counting(RunId run) const;

  std::span<const Claim> claims_for(core::UnitId unit) const;

  /// Visits the claims of each unit that is done, in order.
  void for_each_unit(const std::function<void(std::span<const Claim>)>& visit) const;

  std::vector<core::UnitId> done_units() const;

  /// The units that have two different counts.
  std::vector<core::UnitId> conflicts() const;

  /// Throws std::runtime_error, naming the first, if there is any.
  void require_no_conflict() const;

  /// Over those of the units that are done. Requires that there be no conflict.
  core::Count sum(const UnitFilter& units = any_unit) const;

  /// The different shards and parts that the counting runs worked on.
  std::vector<Shard> shards() const;

  /// How many of the counting runs have this note, and how many there are in all.
  std::size_t runs_with(const Note& note) const;
  std::size_t counting_runs() const;

  /// If all these units are done, the run that counted most of them. Recounts come second.
  std::optional<RunInfo> finished_by(const UnitFilter& units) const;

  /// Added up over the counting runs.
  double seconds() const;
};

/// Whether one unit's claims all have the same count.
bool agree(std::span<const Claim> claims);

/// Throws std::runtime_error if the sum passes 128 bits, which only false counts can do.
core::Count checked_sum(core::Count left, core::Count right);

}  // namespace nqueens::parallel
