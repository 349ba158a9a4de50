// A report as a Markdown page. Whatever came from a file or a user stands in a table, whose cells
// are all escaped, or in a block of code.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/quantities.hpp"
#include "io/strings.hpp"
#include "report/report.hpp"

namespace nqueens::report {
namespace {

/// Escapes what could end a cell, or start a style, a link, a tag, a formula or a mention.
std::string as_text(std::string_view text) {
  return io::replace_all(R"((www)\.)",
                         io::replace_all(R"([\\`*_\[\]<>|&~$!#:@])", io::printable(text), R"(\$&)"),
                         R"($1\.)");
}

std::string table(const std::vector<io::Texts>& rows) {
  std::string text = "\n";
  for (const io::Texts& row : rows) {
    for (const std::string& cell : row) text += "| " + as_text(cell) + ' ';
    text += "|\n";
    if (&row == &rows.front())
      text += fmt::format("|{}\n", fmt::join(io::Texts(row.size(), "---|"), ""));
  }
  return text;
}

std::string time_or_blank(double seconds) {
  return seconds > 0 ? io::format_duration(seconds) : "";
}

std::string result(const Report& report) {
  const Status& status = report.status;
  const parallel::Identity& job = status.checkpoint.identity;
  std::string what = fmt::format("solutions for n = {}", job.board.size());
  if (job.board.is_constrained()) what += ", with " + parallel::constraints_in_words(job.board);
  if (const auto turn = core::turn_of(job.engine)) {
    what += fmt::format(" that a {} turn leaves unchanged", core::turn_name(*turn));
  }
  std::string text = fmt::format("# N-Queens: the {}\n\n", what);
  if (status.total) {
    text += fmt::format("The total is **{}**.\n", core::to_string(*status.total));
  } else {
    text += status.fault.empty() ? "**There is no total: the count is incomplete.**\n"
                                 : "**There is no total: some counts are wrong.**\n";
  }
  if (job.board.is_constrained()) {
    text += fmt::format("\n```text\n{}\n```\n", fmt::join(parallel::draw_grid(job.board), "\n"));
  }
  text +=
      fmt::format("\nThe {} engine of nqueens divides this count into {}, by its list `{}`.\n",
                  core::engine_name(job.engine), count_of(job.unit_count, "unit"), job.unit_list);
  std::vector<io::Texts> rows{{"check", "finding"}};
  for (const auto& [finding, has_passed] : report.checks) {
    rows.push_back({has_passed ? "passed" : "FAILED", finding});
  }
  return text + table(rows);
}

std::string subtotals(const Report& report) {
  if (!has_subtotals(report) || report.status.evidence.by_k.empty()) return "";
  std::vector<io::Texts> rows{{"k", "units", "counted", "confirmed", "subtotal"}};
  for (const auto& [k, subtotal] : report.status.evidence.by_k) {
    rows.push_back(
        {fmt::to_string(k), fmt::to_string(subtotal.units), fmt::to_string(subtotal.done),
         fmt::to_string(subtotal.confirmed),
         report.subtotals.contains(k) ? core::to_string(report.subtotals.at(k)) : "none"});
  }
  return "\n## Subtotals\n\nk is the number of the first colour's queens in odd columns, as the "
         "unit list defines it. A subtotal includes\nthe weights of the symmetries.\n" +
         table(rows);
}

std::string confirmations(const Status& status) {
  const parallel::Evidence& evidence = status.evidence;
  std::string text =
      fmt::format("\n## Confirmed\n\nA second run has found the same count for {}.\n",
                  confirmed_in_words(status));
  if (evidence.by_means.empty()) return text;
  std::vector<io::Texts> rows{{"by", "units", "of the work", "of the solutions"}};
  for (const auto& [means, portion] : evidence.by_means) {
    rows.push_back({std::string(parallel::words_for(means).name), fmt::to_string(portion.units),
                    io::format_percent(share_of_work(portion, evidence)),
                    io::format_percent(share_of_total(portion, evidence))});
  }
  return text + table(rows);
}

/// As in ", started from 2026-03-01 to 2026-03-20". Empty if no run gives a date.
std::string dates_of(const parallel::Evidence& evidence) {
  std::set<std::string> dates;
  for (const auto& [id, run] : evidence.runs) {
    const std::string date = run.info.started.substr(0, 10);
    if (!date.empty() && io::has_only(date, "0123456789-")) dates.insert(date);
  }
  if (dates.empty()) return "";
  if (dates.size() == 1) return ", started on " + *dates.begin();
  return fmt::format(", started from {} to {}", *dates.begin(), *dates.rbegin());
}

std::string hardware(const Report& report) {
  const parallel::Evidence& evidence = report.status.evidence;
  std::vector<io::Texts> machines{{"machine", "hardware", "runs", "units", "time", "checked",
                                   "wrong", "recounts", "time on recounts"}};
  for (const Machine& machine : machines_of(evidence)) {
    machines.push_back({machine.name, fmt::format("{}", fmt::join(machine.hardware, ", ")),
                        fmt::to_string(machine.runs), fmt::to_string(machine.counted.units),
                        time_or_blank(machine.seconds), fmt::to_string(machine.checked),
                        fmt::to_string(machine.wrong), fmt::to_string(machine.recounted),
                        time_or_blank(machine.recount_seconds)});
  }
  std::vector<io::Texts> builds{{"version (commit)", "runs"}};
  for (const auto& [build, runs] : report.builds) builds.push_back({build, fmt::to_string(runs)});
  return fmt::format(
      "\n## Hardware, builds and time\n\nThe files record {}{}. Counting took {}, added up over "
      "the processes.\n{}{}",
      count_of(evidence.runs.size(), "run"), dates_of(evidence),
      io::format_duration(report.status.checkpoint.seconds()), table(machines), table(builds));
}

std::string files(const Report& report) {
  std::vector<io::Texts> rows{{"file", "bytes", "damaged lines", "SHA-256"}};
  for (const FileFacts& file : report.files) {
    rows.push_back(
        {file.name, fmt::to_string(file.bytes), fmt::to_string(file.damaged_lines), file.sha256});
  }
  return "\n## Files\n" + table(rows);
}

}  // namespace

std::string report_markdown(const Report& report) {
  std::string text = result(report) + subtotals(report) + confirmations(report.status);
  text += "\n## What remains unproved\n\n";
  for (const std::string& sentence : report.unproved) text += "- " + sentence + '\n';
  text += hardware(report) + files(report) + "\n## How to check it\n\n```bash\n";
  for (const auto& [purpose, line] : report.commands)
    text += fmt::format("# {}\n{}\n", purpose, line);
  return text + "```\n";
}

}  // namespace nqueens::report
