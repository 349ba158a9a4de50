// nqueens status and nqueens report: what checkpoints hold, for a terminal and for publishing.
//
// Both describe files whose counts cannot all be right, but then give no total, and fail.
#include <stdexcept>

#include "cli/args/checkpoint_options.hpp"
#include "cli/args/options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/output.hpp"
#include "report/report.hpp"

namespace nqueens::cli {
namespace {

constexpr Option kMachines{"--machines", "", "Add up the runs by their label, or else their CPU"};
constexpr Option kAll{"--all", "", "List every run or machine, however many there are"};

constexpr std::string_view kStatusExamples = R"(
  nqueens status q24.txt
  nqueens status q26-*.txt --machines
  nqueens status q26-*.txt --json
)";

constexpr std::string_view kReportExamples = R"(
  nqueens report q28-*.txt > q28.md
  nqueens report q28-*.txt --json > q28.json
)";

void require_no_fault(const report::Status& status) {
  if (!status.fault.empty()) throw std::runtime_error(status.fault);
}

int show_status(const Arguments& arguments) {
  const report::Status status = report::read_status(input_files(arguments), note);
  const report::StatusView view{arguments.has(kMachines), arguments.has(kAll)};
  print(arguments.has(kJson) ? report::status_json(status) : report::status_text(status, view));
  require_no_fault(status);
  return kDone;
}

int show_report(const Arguments& arguments) {
  const report::Report page = report::read_report(input_files(arguments), note);
  if (page.status.is_running == true)
    note("a count is writing one of the files, so its SHA-256 will not last");
  print((arguments.has(kJson) ? report::report_json : report::report_markdown)(page));
  require_no_fault(page.status);
  if (page.status.summary.missing == 0) return kDone;
  note(page.status.summary.why_incomplete());
  return kIncomplete;
}

}  // namespace

Command status_command() {
  return {.name = "status",
          .summary = "Show what checkpoints hold: done, missing, confirmed, time spent and left",
          .options = {kFiles, kMachines, kAll, kJson},
          .examples = kStatusExamples,
          .run = show_status};
}

Command report_command() {
  return {.name = "report",
          .summary = "Write a page to publish: the total, its evidence, and how to check it",
          .options = {kFiles, kJson},
          .examples = kReportExamples,
          .run = show_report};
}

}  // namespace nqueens::cli
