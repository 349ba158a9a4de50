// nqueens._native: the library's functions, and the grid reader and pictures, on plain values.
// The package beside this file checks the arguments, and gives them names and documentation.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <system_error>

#include "api/constraints.hpp"
#include "api/python/attendant.hpp"
#include "api/python/records.hpp"
#include "io/formats.hpp"
#include "io/grid/grid.hpp"
#include "io/quantities.hpp"
#include "parallel/machine/machine.hpp"

namespace nb = nanobind;

namespace nqueens::python {
namespace {

using Pairs = std::vector<std::pair<int, int>>;
using Columns = std::vector<int>;
using ShardNumbers = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>;

std::vector<Square> squares_of(const Pairs& pairs) {
  std::vector<Square> squares;
  for (const auto& [row, column] : pairs) squares.push_back({row, column});
  return squares;
}

Pairs pairs_of(const std::vector<Square>& squares) {
  Pairs pairs;
  for (const auto [row, column] : squares) pairs.emplace_back(row, column);
  return pairs;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::invalid_argument& error) {
    PyErr_SetObject(PyExc_ValueError, text_of(error.what()).ptr());
  } catch (const std::system_error& error) {
    // From the number, OSError picks a subclass such as FileNotFoundError.
    PyErr_SetObject(PyExc_OSError,
                    nb::make_tuple(error.code().value(), text_of(error.what())).ptr());
  } catch (const std::runtime_error& error) {
    PyErr_SetObject(PyExc_RuntimeError, text_of(error.what()).ptr());
  }
}

std::optional<Shard> share_of(const std::optional<ShardNumbers>& numbers) {
  if (!numbers) return std::nullopt;
  const auto [index, parts, last] = *numbers;
  return Shard{index, parts, last};
}

void make_options(Options* options, const Pairs& queens, const Pairs& blocked,
                  std::optional<std::uint32_t> row_set, int symmetric, int threads,
                  const std::string& engine, const std::string& simd,
                  const std::optional<std::filesystem::path>& checkpoint, bool gpu,
                  const std::vector<int>& devices, const std::optional<ShardNumbers>& shard,
                  const std::optional<ShardNumbers>& part, const nb::bytes& label) {
  new (options) Options{
      .constraints = {squares_of(queens), squares_of(blocked), row_set, Symmetry{symmetric}},
      .threads = threads,
      .engine = engine,
      .simd = simd,
      .checkpoint = checkpoint.value_or(""),
      .gpu = gpu,
      .devices = devices,
      .shard = share_of(shard),
      .part = share_of(part),
      .label = {label.c_str(), label.size()}};
}

nb::int_ run_count(const std::function<Count(const Options&)>& find, const Options& options,
                   nb::handle on_progress, nb::handle on_warning) {
  Count total = 0;
  run_attended([&](const Options& attended) { total = find(attended); }, options,
               attendant_for(on_progress, on_warning));
  return nb::int_(nb::str(to_string(total).c_str()));
}

nb::int_ count_solutions(int n, const Options& options, bool unique, nb::handle on_progress,
                         nb::handle on_warning) {
  return run_count(
      [&](const Options& attended) { return (unique ? count_unique : count)(n, attended); },
      options, on_progress, on_warning);
}

nb::int_ merge_files(const std::vector<std::filesystem::path>& files, nb::handle on_warning) {
  return run_count([&](const Options& attended) { return merge(files, attended.on_warning); }, {},
                   nb::none(), on_warning);
}

nb::tuple estimate_count(int n, const Options& options, double sample_seconds,
                         nb::handle on_warning) {
  Estimate found;
  run_attended([&](const Options& attended) { found = estimate(n, attended, sample_seconds); },
               options, attendant_for(nb::none(), on_warning));
  return nb::make_tuple(found.seconds, found.seconds_low, found.seconds_high, found.memory_bytes,
                        found.engine, found.threads, found.is_rough);
}

/// Up to `most` solutions, and whether they are the last. It gives fewer rather than keep the first
/// waiting for long. No thread outlives the call, so an iterator is safe to drop, or to fork with.
std::pair<std::vector<Columns>, bool> next_solutions(int n, const Options& options, bool unique,
                                                     const Columns& after, std::size_t most) {
  std::vector<Columns> found;
  std::atomic<bool> has_any = false;
  bool are_last = false;
  const auto keep = [&](std::span<const int> columns) {
    found.emplace_back(columns.begin(), columns.end());
    has_any = true;
    return found.size() < most;
  };
  const auto list = [&](const Options& attended) {
    if (unique) {
      for_each_unique_solution(n, keep, attended.stop, after);
    } else {
      for_each_solution(n, keep, attended.constraints, attended.stop, after);
    }
    are_last = found.size() < most || n == 0;
  };
  run_attended(list, options, {.has_enough = [&] { return has_any.load(); }});
  return {std::move(found), are_last};
}

nb::list describe_devices() {
  std::vector<DeviceInfo> devices;
  run_attended([&](const Options&) { devices = list_devices(); }, {}, {});
  nb::list described;
  for (const auto& [number, name, memory_bytes, is_gpu] : devices) {
    described.append(nb::make_tuple(number, text_of(name.c_str()), memory_bytes, is_gpu));
  }
  return described;
}

std::tuple<int, Pairs, Pairs> parse_board(const nb::bytes& bytes) {
  const io::Puzzle puzzle = io::parse_grid({bytes.c_str(), bytes.size()});
  return {puzzle.n, pairs_of(puzzle.queens), pairs_of(puzzle.blocked)};
}

void check_board(int n, const Pairs& queens, const Pairs& blocked) {
  make_board(n, {squares_of(queens), squares_of(blocked)});
}

std::string draw_board(int n, const Pairs& queens, const Pairs& blocked, const Columns& columns) {
  return io::svg_picture({n, squares_of(queens), squares_of(blocked)}, columns);
}

}  // namespace
}  // namespace nqueens::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace nqueens::python;
  using namespace nb::literals;
  nb::register_exception_translator(translate);
  // A daemon thread that is counting at the exit still holds its options, which is no leak.
  nb::set_leak_warnings(false);
  Py_AtExit(stop_all_work);

  module.attr("version") = nqueens::version();
  module.attr("sample_seconds") = nqueens::kSampleSeconds;
  module.attr("most_grid_bytes") = nqueens::io::kMostGridBytes;
  nb::class_<nqueens::Options>(module, "Options")
      .def("__init__", make_options, "queens"_a, "blocked"_a, "row_set"_a.none(), "symmetric"_a,
           "threads"_a, "engine"_a, "simd"_a, "checkpoint"_a.none(), "gpu"_a, "devices"_a,
           "shard"_a.none(), "part"_a.none(), "label"_a);
  module.def("count", count_solutions, "n"_a, "options"_a, "unique"_a, "on_progress"_a.none(),
             "on_warning"_a);
  module.def("merge", merge_files);
  add_record_functions(module);
  module.def("estimate", estimate_count);
  module.def("next_solutions", next_solutions);
  module.def("devices", describe_devices);
  module.def("parse_board", parse_board);
  module.def("check_board", check_board);
  module.def("draw_board", draw_board);
  module.def("format_duration", nqueens::io::format_duration);
  module.def("format_estimate", nqueens::io::format_estimate);
  module.def("format_percent", nqueens::io::format_percent);
  module.def("format_bytes", nqueens::parallel::format_bytes);
}
