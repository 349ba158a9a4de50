// Scratch files, and an engine and a device that do whatever a test needs.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <utility>

#include "core/engine.hpp"
#include "parallel/schedule/crew.hpp"

namespace nqueens::test {

class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "nqueens-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }
  ScratchFolder(const ScratchFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + '/' + name; }

 private:
  std::string path_;
};

inline std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// Returns the path.
inline std::string write_file(const std::string& path, const std::string& text) {
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// The message of the Error that the task throws, or "nothing was thrown".
template <class Error>
std::string message_of(const std::function<void()>& task) {
  try {
    task();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// Runs its units from the last to the first. Each is one node of work.
struct FakeEngine : core::Engine {
  using Counter = std::function<core::Count(core::UnitId, const core::Poll&, core::Simd)>;

  FakeEngine(core::UnitId size, Counter count) : units(size), counter(std::move(count)) {}

  struct FakeWorker : core::UnitWorker {
    FakeWorker(const FakeEngine& owner, core::Simd chosen) : engine(owner), simd(chosen) {}
    core::Count count_unit(core::UnitId unit, const core::Poll& poll) override {
      ++done.nodes;
      return engine.counter(unit, poll, simd);
    }
    core::Work work() const override { return done; }

    const FakeEngine& engine;
    core::Simd simd;
    core::Work done;
  };

  std::string unit_list() const override { return "fake-1"; }
  core::UnitId unit_count() const override { return units; }
  core::UnitId unit_at(core::UnitId position) const override { return units - 1 - position; }
  double cost(core::UnitId unit) const override { return costs(unit); }
  std::uint64_t family_of(core::UnitId unit) const override { return unit / family_size; }
  core::UnitId longest_stretch() const override { return stretch_limit; }
  std::size_t worker_bytes() const override { return 0; }
  std::unique_ptr<core::Worker> worker(const core::WorkerOptions& options) const override {
    return std::make_unique<FakeWorker>(*this, options.simd);
  }
  std::unique_ptr<core::Worker> checker() const override { return worker({}); }

  core::UnitId units;
  Counter counter;
  std::function<double(core::UnitId)> costs = [](core::UnitId) { return 1; };
  core::UnitId family_size = 1;
  core::UnitId stretch_limit = units;
};

/// Its workers take batches, and count the units of each from the last to the first.
struct FakeDevice : parallel::Crew {
  FakeDevice(std::string own_name, FakeEngine::Counter count)
      : name(std::move(own_name)), counter(std::move(count)) {}

  struct Feeder : core::Worker {
    explicit Feeder(const FakeDevice& owner) : device(owner) {}
    std::size_t units_wanted() const override { return device.batch; }
    void count_batch(std::span<const core::UnitId> units, const core::Poll& poll,
                     const core::Finish& finish) override {
      for (std::size_t done = 0; done < units.size(); ++done) {
        const core::UnitId unit = units[units.size() - 1 - done];
        const auto poll_batch = [&](double share) { poll((done + share) / units.size()); };
        finish(unit, device.counter(unit, poll_batch, {}));
      }
    }

    const FakeDevice& device;
  };

  std::string label() const override { return name; }
  bool is_device() const override { return true; }
  int workers() const override { return feeders; }
  std::unique_ptr<core::Worker> worker() override { return std::make_unique<Feeder>(*this); }

  std::string name;
  FakeEngine::Counter counter;
  int feeders = 2;
  std::size_t batch = 64;
};

}  // namespace nqueens::test
