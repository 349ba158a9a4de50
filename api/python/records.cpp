#include "api/python/records.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

#include "api/job.hpp"
#include "api/python/attendant.hpp"
#include "io/strings.hpp"
#include "parallel/machine/machine.hpp"
#include "report/report.hpp"
#include "report/verdict.hpp"

namespace nb = nanobind;

namespace nqueens::python {
namespace {

/// The JSON, and the same for people.
using Texts = std::pair<std::string, std::string>;
using Path = std::optional<std::filesystem::path>;

Texts describe_status(const report::Files& files, nb::handle on_warning) {
  Texts texts;
  const auto work = [&](const Options& attended) {
    const report::Status status = report::read_status(files, attended.on_warning, attended.stop);
    texts = {report::status_json(status), report::status_text(status, {})};
  };
  run_attended(work, {}, attendant_for(nb::none(), on_warning));
  return texts;
}

Texts write_report(const report::Files& files, nb::handle on_warning) {
  Texts texts;
  const auto work = [&](const Options& attended) {
    const report::Report page = report::read_report(files, attended.on_warning, attended.stop);
    texts = {report::report_json(page), report::report_markdown(page)};
  };
  run_attended(work, {}, attendant_for(nb::none(), on_warning));
  return texts;
}

std::vector<parallel::RunId> runs_named(const std::vector<std::string>& names) {
  std::vector<parallel::RunId> runs;
  for (const std::string& name : names) {
    const std::optional<parallel::RunId> run = parallel::parse_run_name(name);
    if (!run)
      throw std::invalid_argument("runs must be IDs that status() lists, not " + io::quote(name));
    runs.push_back(*run);
  }
  return runs;
}

/// Of the options it takes the threads, the devices, the shard or part, and the label.
Texts verify_files(const report::Files& files, const Options& options,
                   const std::vector<std::pair<core::UnitId, core::UnitId>>& units,
                   const std::vector<std::string>& runs, std::optional<std::uint64_t> sample,
                   std::uint64_t seed, std::optional<double> seconds, std::optional<int> recount,
                   const Path& into, const Path& repaired, nb::handle on_progress,
                   nb::handle on_warning) {
  Texts texts;
  const auto work = [&](const Options& attended) {
    const parallel::Job job = make_job(0, attended);
    parallel::VerifyOptions wishes{
        .runs = runs_named(runs),
        .shard = job.shard,
        .sample = sample,
        .seed = seed,
        .seconds = seconds,
        .threads = job.threads == 0 ? parallel::cpu_allowance().threads : job.threads,
        .gpus = job.gpus,
        .notes = job.notes,
        .into = into.value_or(""),
        .repaired = repaired.value_or(""),
        .stop = job.stop,
        .on_progress = job.on_progress,
        .on_warning = job.on_warning};
    for (const auto& [first, last] : units) wishes.units.push_back({first, last});
    if (recount) wishes.recount = static_cast<parallel::Recount>(*recount);
    const report::Verification found(
        parallel::verify(parallel::read_inputs(files, job.on_warning, job.stop), wishes), wishes);
    texts = {report::verification_json(found), report::verification_text(found)};
  };
  run_attended(work, options, attendant_for(on_progress, on_warning));
  return texts;
}

}  // namespace

void add_record_functions(nb::module_& module) {
  using namespace nb::literals;
  module.attr("default_sample") = parallel::kDefaultSample;
  module.def("status", describe_status);
  module.def("report", write_report);
  module.def("verify", verify_files, "files"_a, "options"_a, "units"_a, "runs"_a, "sample"_a.none(),
             "seed"_a, "seconds"_a.none(), "recount"_a.none(), "into"_a.none(), "repaired"_a.none(),
             "on_progress"_a.none(), "on_warning"_a);
}

}  // namespace nqueens::python
