#include "parallel/count.hpp"

#include <algorithm>
#include <utility>

#include "core/search/symmetric.hpp"
#include "parallel/checkpoint/total.hpp"
#include "parallel/machine/machine.hpp"

namespace nqueens::parallel {
namespace {

std::unique_ptr<Journal> open_journal(const Job& job) {
  if (job.checkpoint.empty()) return nullptr;
  return std::make_unique<Journal>(job.checkpoint, job.on_warning, job.stop, job.notes);
}

}  // namespace

Run::Run(const Job& job, int machines) : job_(job), method_{{}, job.board} {
  const Stopwatch stopwatch;
  std::unique_ptr<Journal> journal = open_journal(job);
  const bool is_new_file = journal && journal->found() == nullptr;
  method_ = choose_method(job, journal ? journal->found() : nullptr);
  engine_ = core::make_engine(method_.engine, method_.board);
  const UnitFilter own = units_of(job.shard, *engine_);
  if (journal) {
    const Checkpoint earlier = journal->resume(identity());
    finished_by_ = earlier.finished_by(own);
    ledger_.emplace(*engine_, own, &earlier, job.stop);
  } else {
    ledger_.emplace(*engine_, own, nullptr, job.stop);
  }

  const Selection left = ledger_->awaited();
  workforce_.emplace(job, method_.engine, *engine_, left, 1.0 / machines);
  const int workers = std::max({worker_count(workforce_->crews()), job.threads, 1});
  queue_.emplace(workforce_->order(), left, workers, machines);

  if (left.units == 0 && !is_new_file) journal.reset();  // A finished file stays as it is.
  seconds_preparing_ = stopwatch.seconds();
  ledger_->begin(std::move(journal), workforce_->runs());
}

Effort Run::count_here() {
  try {
    return run_loop(*engine_, *queue_, workforce_->crews(),
                    {.stop = job_.stop,
                     .report = [this](const Report& report) { record(report); },
                     .report_only_at_end = is_tiny(job_),
                     .on_warning = job_.on_warning,
                     .recounting = {job_.simd}});
  } catch (const Disagreement& disagreement) {
    throw dispute(disagreement.unit, disagreement.recount, disagreement.what());
  } catch (...) {
    save();
    throw;
  }
}

void Run::record(const Report& report) {
  ledger_->leave_out(report.seconds_paused);
  workforce_->split_by_run(
      report.finished, [this](auto own, const RunInfo& run) { ledger_->add_units(own, run.id); });
  if (job_.on_progress) job_.on_progress(ledger_->progress(report.cost_in_flight));
}

std::runtime_error Run::dispute(core::UnitId unit, core::Count recount, const std::string& why) {
  const auto file = ledger_->add_dispute(unit, recount);
  if (!file) return std::runtime_error(why + "; count without that device");
  return std::runtime_error(why + "; " + file->string() +
                            " has both counts, and 'nqueens verify FILE --repair -o NEW' takes out "
                            "what is wrong");
}

bool Run::requeue() {
  const Selection left = ledger_->awaited();
  queue_->refill(left);
  return left.units != 0;
}

void Run::save() {
  const std::optional<Saved> saved = ledger_->save();
  if (saved && job_.on_saved) job_.on_saved(*saved);
}

JobResult Run::finish(const Effort& effort) {
  save();
  const core::Count sum = ledger_->total();
  if (job_.shard.is_whole(engine_->unit_count())) require_credible_total(identity(), sum);
  double busy_seconds = 0;
  for (const auto& crew : workforce_->crews()) busy_seconds += crew->busy_seconds();
  return {sum,
          method_.engine,
          seconds_preparing_ + ledger_->progress(0).seconds,
          effort,
          workforce_->device_names(),
          busy_seconds,
          finished_by_};
}

JobResult count(const Job& job) {
  Run run(job, /*machines=*/1);
  return run.finish(run.count_here());
}

Tally count_units(const core::Engine& engine, const Crews& crews, const std::stop_token& stop) {
  Ledger ledger(engine);
  UnitQueue queue(engine, ledger.awaited(), worker_count(crews));
  const auto record = [&](const Report& report) { ledger.add_units(report.finished, RunId{}); };
  const Effort effort =
      run_loop(engine, queue, crews, {.stop = stop, .report = record, .report_only_at_end = true});
  return {ledger.total(), effort};
}

Tally count_units(const core::Engine& engine, int threads, const core::WorkerOptions& options,
                  const std::stop_token& stop) {
  const auto useful = static_cast<int>(std::clamp<core::UnitId>(engine.unit_count(), 1, threads));
  return count_units(engine, {cpu_crew(engine, options, useful)}, stop);
}

Symmetries count_symmetries(const Job& job, core::Count all) {
  const auto search = [&](const core::Engine& engine) {
    // These searches have no GPU code, so a job that has only devices falls back on every CPU.
    const int threads =
        job.threads == 0 ? cpu_allowance().threads : useful_threads(job, engine.unit_count());
    return count_units(engine, threads, {job.simd}, job.stop).sum;
  };
  const int n = job.board.size();
  const core::Count half_turn = search(*core::make_turn_engine(job.board, core::Turn::kHalf));
  const core::Count quarter_turn = search(*core::make_turn_engine(job.board, core::Turn::kQuarter));
  try {
    return {half_turn, quarter_turn, core::unique_count(n, all, half_turn, quarter_turn)};
  } catch (const std::logic_error& mismatch) {
    throw std::logic_error(mismatch.what() + std::string(kHowToFindWrongUnits));
  }
}

}  // namespace nqueens::parallel
