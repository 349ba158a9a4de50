#include "report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <utility>

#include "io/strings.hpp"
#include "report/json.hpp"

namespace nqueens::report {
namespace {

namespace fs = std::filesystem;

class Sha256 {
 public:
  Sha256() { require(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1); }

  void add(std::string_view text) {
    require(EVP_DigestUpdate(context_.get(), text.data(), text.size()) == 1);
  }

  std::string finish() {
    std::array<unsigned char, 32> digest{};
    require(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  static void require(bool has_worked) {
    if (!has_worked) throw std::runtime_error("OpenSSL cannot compute a SHA-256 here");
  }

  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

/// The deepest folder that holds them all.
fs::path common_folder(const Files& files) {
  fs::path folder =
      files.empty() ? "" : fs::absolute(files.front()).lexically_normal().parent_path();
  for (const fs::path& file : files) {
    while (*fs::absolute(file).lexically_normal().lexically_relative(folder).begin() == "..") {
      folder = folder.parent_path();
    }
  }
  return folder;
}

/// A file's name as one word for bash, which no command takes for an option.
std::string shell_word(const std::string& name) {
  std::string word = name.starts_with('-') ? "./" + name : name;
  if (io::matches(R"(^[\w./+-]+$)", word)) return word;
  if (io::printable(word) == word) return '\'' + io::replace_all("'", word, R"('\'')") + '\'';
  return "$'" + io::printable(io::replace_all(R"(['\\])", word, R"(\$&)")) + '\'';
}

std::vector<Check> checks_on(const Status& status) {
  const parallel::Identity& job = status.checkpoint.identity;
  const std::size_t conflicts = status.checkpoint.conflicts().size();
  const bool is_complete = status.summary.missing == 0;
  std::vector<Check> checks{
      {is_complete ? "Every unit has been counted."
                   : fmt::format("{} of {} are missing.", status.summary.missing,
                                 count_of(job.unit_count, "unit")),
       is_complete},
      {conflicts == 0 ? "No unit has two different counts."
                      : fmt::format("The runs disagree on {}.", count_of(conflicts, "unit")),
       conflicts == 0}};
  if (conflicts != 0) return checks;
  const bool is_sound = status.fault.empty();
  if (is_complete && parallel::published_total(job)) {
    checks.push_back(
        {is_sound ? "The sum is the published value." : "The sum is not the published value.",
         is_sound});
  } else if (is_complete && parallel::counts_every_solution(job)) {
    checks.push_back({fmt::format("The sum {} a multiple of 4 between 1 and n!, as the board's "
                                  "symmetries require.",
                                  is_sound ? "is" : "is not"),
                      is_sound});
  } else if (!is_sound) {
    checks.push_back({"The counts add up to more than any board has.", false});
  }
  return checks;
}

std::vector<ShellCommand> commands_for(const Report& report) {
  const parallel::Checkpoint& checkpoint = report.status.checkpoint;
  std::vector<std::string> names;
  names.reserve(report.files.size());
  for (const FileFacts& file : report.files) names.push_back(shell_word(file.name));
  const auto verify = [](const std::string& options) {
    return fmt::format(R"(nqueens verify "$@" {} --into my-checks.txt)", options);
  };
  std::vector<ShellCommand> commands{
      {"Name the files, in the folder that holds them.",
       fmt::format("set -- {}", fmt::join(names, " "))},
      {"See that they are the ones described here.", R"(sha256sum "$@")"},
      {"Add up the units, and repeat the checks on the total.", R"(nqueens merge "$@")"},
      {"Work out all of this report again.", R"(nqueens report "$@")"}};
  if (checkpoint.claims.empty()) return commands;
  commands.push_back({"Recount a sample of your own, by other means. The files stay as they are.",
                      verify("--fast --sample 100")});
  commands.push_back({"Recount any one unit with the slow checker, which shares no kernel.",
                      verify(fmt::format("--slow --units {}", checkpoint.claims.back().unit))});

  // One example of each kind of check will do, since the JSON and `status` list every run.
  std::map<std::string, const parallel::RunRecord*> largest;
  for (const auto& [id, run] : report.status.evidence.runs) {
    if (run.info.is_counting() || run.counted.units == 0) continue;
    const char* const flag = run.info.simd == parallel::kCheckerRun                ? "--slow"
                             : parallel::simd_of(run.info) == parallel::kDeviceRun ? "--gpu"
                                                                                   : "--fast";
    const parallel::RunRecord*& own = largest[flag];
    if (own == nullptr || run.counted.units > own->counted.units) own = &run;
  }
  for (const auto& [flag, run] : largest) {
    commands.push_back(
        {fmt::format("Repeat a recorded check, of {}.", count_of(run->counted.units, "unit")),
         verify(fmt::format("{} --run {} --sample all", flag, parallel::run_name(run->info.id)))});
  }
  commands.push_back(
      {"List every run. Any of their IDs can follow --run.", R"(nqueens status "$@" --all)"});
  return commands;
}

std::vector<std::string> unproved_in(const Report& report) {
  const Status& status = report.status;
  const parallel::Evidence& evidence = status.evidence;
  std::vector<std::string> sentences;
  if (const core::UnitId once = status.summary.done - evidence.confirmed.units; once != 0) {
    sentences.push_back(fmt::format(
        "No second run has confirmed {}. A sample finds a machine or a kernel that is often wrong, "
        "but a single wrong unit only by luck.",
        count_of(once, "unit")));
  }
  for (const auto& [means, portion] : evidence.by_means) {
    const parallel::MeansInWords words = parallel::words_for(means);
    sentences.push_back(fmt::format("The check of {} by {} cannot catch {}.",
                                    count_of(portion.units, "unit"), words.name,
                                    words.cannot_catch));
  }
  if (!parallel::published_total(status.checkpoint.identity)) {
    sentences.emplace_back(
        "There is no published value to compare with. Every recount takes its units and their "
        "weights from the same list, so only another program's count can show that the list is "
        "right.");
  }
  core::UnitId wrong = 0;
  for (const auto& [id, run] : evidence.runs) wrong += run.wrong;
  if (wrong != 0) {
    sentences.push_back(fmt::format(
        "Recounts have contradicted {}. The machines with wrong units may have made other errors.",
        count_of(wrong, "count")));
  }
  sentences.emplace_back(
      "The files are not signed. Their checksums guard against accidents, and anyone could write a "
      "run or a confirmation that never took place. Only your own recounts rule that out.");
  return sentences;
}

}  // namespace

bool has_subtotals(const Report& report) {
  return report.status.checkpoint.identity.engine == core::EngineKind::kSplit;
}

Report read_report(const Files& files, const parallel::Warn& warn, const std::stop_token& stop) {
  const fs::path folder = common_folder(files);
  std::vector<FileFacts> facts;
  Sha256 hash;
  std::uint64_t bytes = 0;
  const auto on_text = [&](std::string_view piece) {
    hash.add(piece);
    bytes += piece.size();
  };
  const auto on_file = [&](const fs::path& path, const parallel::Reading& reading) {
    const std::string name = fs::absolute(path).lexically_normal().lexically_relative(folder);
    facts.push_back(
        {name, std::exchange(bytes, 0), std::exchange(hash, {}).finish(), reading.damaged});
  };
  Report report{read_status(files, warn, stop, {on_text, on_file})};
  report.files = std::move(facts);
  const Status& status = report.status;
  report.checks = checks_on(status);
  for (const auto& [k, subtotal] : status.evidence.by_k) {
    const bool is_known = subtotal.done == subtotal.units && status.fault.empty();
    if (is_known && has_subtotals(report)) report.subtotals[k] = subtotal.sum;
  }
  for (const auto& [id, run] : status.evidence.runs) {
    const std::string commit = run.info.note("commit");
    ++report.builds[fmt::format("{} ({})", run.info.is_described() ? run.info.version : "unknown",
                                commit.empty() ? "commit not recorded" : commit)];
  }
  report.commands = commands_for(report);
  report.unproved = unproved_in(report);
  return report;
}

std::string report_json(const Report& report) {
  Json json = status_object(report.status);
  json.erase("running");
  for (const char* key : {"checks", "subtotals", "builds", "files", "commands"})
    json[key] = Json::array();
  for (const auto& [what, has_passed] : report.checks) {
    json["checks"].push_back({{"what", what}, {"passed", has_passed}});
  }
  for (const auto& [k, subtotal] : report.status.evidence.by_k) {
    if (!has_subtotals(report)) break;
    Json row{{"k", k},
             {"units", subtotal.units},
             {"done", subtotal.done},
             {"confirmed", subtotal.confirmed}};
    if (report.subtotals.contains(k)) row["sum"] = core::to_string(report.subtotals.at(k));
    json["subtotals"].push_back(row);
  }
  for (const auto& [build, runs] : report.builds)
    json["builds"].push_back({{"name", build}, {"runs", runs}});
  for (const FileFacts& file : report.files) {
    json["files"].push_back({{"name", io::printable(file.name)},
                             {"bytes", file.bytes},
                             {"sha256", file.sha256},
                             {"damaged_lines", file.damaged_lines}});
  }
  for (const auto& [purpose, line] : report.commands) {
    json["commands"].push_back({{"purpose", purpose}, {"command", line}});
  }
  json["unproved"] = report.unproved;
  return json.dump() + '\n';
}

}  // namespace nqueens::report
