#include "report/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "io/quantities.hpp"
#include "io/strings.hpp"
#include "report/json.hpp"

namespace nqueens::report {
namespace {

std::string total_in_words(const Status& status) {
  const parallel::Identity& job = status.checkpoint.identity;
  if (status.summary.missing != 0) {
    return fmt::format("no total yet: {} of {} units are done\n", status.summary.done,
                       job.unit_count);
  }
  if (!status.total) return "";
  const std::string total = core::to_string(*status.total);
  if (parallel::published_total(job)) {
    return fmt::format("total {0}: it matches the published value, {0}\n", total);
  }
  return fmt::format("total {}: there is no published value to compare it with\n", total);
}

std::string recounts_in_words(const Verification& verification) {
  const parallel::Verdict& verdict = verification.verdict;
  std::string text;
  if (verdict.units_passed_over != 0) {
    text += fmt::format("passed over {} already confirmed by such means or better\n",
                        count_of(verdict.units_passed_over, "unit"));
  }
  if (verdict.units_recounted == 0) return text + "recounted no unit\n";
  text += fmt::format("recounted {}: {}\n", count_of(verdict.units_recounted, "unit"),
                      verdict.wrong.empty() ? "all agree" : "not all agree");
  for (const auto& [means, units] : verdict.by_means) {
    const parallel::MeansInWords words = parallel::words_for(means);
    text +=
        fmt::format("  {} by {}, which cannot catch {}\n", units, words.name, words.cannot_catch);
  }
  for (const parallel::RunId id : verdict.runs) {
    const parallel::RunInfo& run = verification.status.checkpoint.runs.at(id);
    text +=
        fmt::format("  run {}: {}, {}\n", parallel::run_name(id), workers_in_words(run), run.cpu);
  }
  return text;
}

}  // namespace

Verification::Verification(parallel::Verdict found, const parallel::VerifyOptions& options)
    : verdict(std::move(found)),
      status(status_of(std::move(verdict.checkpoint))),
      seed(options.seed),
      repaired(options.repaired) {}

std::string Verification::failure() const {
  if (verdict.wrong.empty() || !repaired.empty()) return status.fault;
  return "some counts are wrong; --repair -o FILE writes a mended copy";
}

std::string wrong_in_words(const parallel::WrongClaim& wrong) {
  const auto& [claim, recount] = wrong;
  return fmt::format("unit {} differs: run {} wrote {}, and the recount is {}", claim.unit,
                     parallel::run_name(claim.run), core::to_string(claim.count),
                     core::to_string(recount));
}

std::string forecast_in_words(const parallel::UnitsByMeans& means, std::optional<double> seconds) {
  std::uint64_t units = 0;
  std::vector<std::string_view> names;
  for (const auto& [one, own] : means) {
    units += own;
    names.push_back(parallel::words_for(one).name);
  }
  std::string time = "too long to foresee";
  if (seconds) time = *seconds < 1 ? "under a second" : "about " + io::format_duration(*seconds);
  return fmt::format("recounting {} will take {}, by {}", count_of(units, "unit"), time,
                     fmt::join(names, " or "));
}

std::string verification_text(const Verification& verification) {
  const parallel::Verdict& verdict = verification.verdict;
  std::string text = recounts_in_words(verification);
  if (!verification.repaired.empty()) {
    text +=
        fmt::format("wrote the repaired copy to {}\n", io::quote(verification.repaired.string()));
  }
  if (!verdict.left_out.empty()) {
    text += fmt::format(
        "it leaves out {} that only a wrong run had counted; 'nqueens resume' on the copy counts "
        "them again\n",
        count_of(verdict.left_out.size(), "unit"));
  }
  return text + "confirmed: " + confirmed_in_words(verification.status) + '\n' +
         total_in_words(verification.status);
}

std::string verification_json(const Verification& verification) {
  const parallel::Verdict& verdict = verification.verdict;
  const Status& status = verification.status;
  Json json{{"n", status.checkpoint.identity.board.size()},
            {"passed", verification.failure().empty()},
            {"seed", std::to_string(verification.seed)},
            {"recounted", verdict.units_recounted},
            {"passed_over", verdict.units_passed_over},
            {"by", Json::object()},
            {"wrong", Json::array()},
            {"left_out", verdict.left_out.size()},
            {"runs", Json::array()},
            {"recorded_in", Json::array()},
            {"confirmed", confirmed_object(status)},
            {"complete", status.summary.missing == 0}};
  for (const auto& [means, units] : verdict.by_means) {
    const parallel::MeansInWords words = parallel::words_for(means);
    json["by"][std::string(words.key)] = {{"units", units}, {"cannot_catch", words.cannot_catch}};
  }
  for (const auto& [claim, recount] : verdict.wrong) {
    json["wrong"].push_back({{"unit", claim.unit},
                             {"run", parallel::run_name(claim.run)},
                             {"count", core::to_string(claim.count)},
                             {"recount", core::to_string(recount)}});
  }
  for (const parallel::RunId id : verdict.runs) {
    json["runs"].push_back(run_object(status.evidence.runs.at(id)));
  }
  for (const auto& file : verdict.recorded_in)
    json["recorded_in"].push_back(io::printable(file.string()));
  if (status.total) json["solutions"] = core::to_string(*status.total);
  if (!status.fault.empty()) json["fault"] = status.fault;
  return json.dump() + '\n';
}

}  // namespace nqueens::report
