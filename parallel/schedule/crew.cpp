#include "parallel/schedule/crew.hpp"

#include "parallel/machine/threads.hpp"

namespace nqueens::parallel {
namespace {

class CpuCrew final : public Crew {
 public:
  CpuCrew(const core::Engine& engine, const core::WorkerOptions& options, int threads)
      : engine_(engine), team_(engine.team(options, threads)), threads_(threads) {}

  std::string label() const override { return "the CPU"; }
  bool is_device() const override { return false; }
  int workers() const override { return threads_; }
  core::UnitId longest_stretch() const override { return engine_.longest_stretch(); }
  core::UnitId shortest_stretch() const override { return engine_.shortest_stretch(); }
  std::unique_ptr<core::Worker> worker() override { return team_(); }

 private:
  const core::Engine& engine_;
  core::Team team_;
  int threads_;
};

}  // namespace

std::shared_ptr<Crew> cpu_crew(const core::Engine& engine, const core::WorkerOptions& options,
                               int threads) {
  return std::make_shared<CpuCrew>(engine, options, threads);
}

int worker_count(const Crews& crews) {
  int workers = 0;
  for (const auto& crew : crews) workers += crew->workers();
  return workers;
}

std::vector<int> for_each_seat(const Crews& crews, Alarm& alarm,
                               const std::function<void(Seat)>& task) {
  const auto sit = [&](Seat seat) { alarm.guard([&] { task(seat); }); };
  std::vector<int> threads_had;
  std::vector<Seat> on_cpu;
  // A thread that sleeps while its device works would waste one of oneTBB's, so it has its own.
  std::vector<std::future<void>> feeders;
  alarm.guard([&] {
    Seat seat;
    for (const auto& crew : crews) {
      threads_had.push_back(crew->workers());
      for (int i = 0; i < crew->workers(); ++i, ++seat.worker) {
        if (crew->is_device()) {
          feeders.push_back(start_thread([&sit, seat] { sit(seat); }));
        } else {
          on_cpu.push_back(seat);
        }
      }
      ++seat.crew;
    }
    if (on_cpu.empty()) return;
    threads_had[on_cpu.front().crew] =
        run_on_threads(static_cast<int>(on_cpu.size()), [&](int thread) { sit(on_cpu[thread]); });
  });
  return threads_had;
}

}  // namespace nqueens::parallel
