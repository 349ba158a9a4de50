// The C functions. Each reads its options into the C++ library's, calls that, and turns whatever is
// thrown into a status and a message.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>
#include <type_traits>

#include "nqueens/nqueens.h"
#include "nqueens/nqueens.hpp"

struct nqueens_stop {
  std::stop_source source;
};

namespace nqueens {
namespace {

// The struct may have no padding: a member added there later would be read from bytes that an old
// program never set.
static_assert(std::has_unique_object_representations_v<nqueens_options>);

// The sizes in the first release. No program's struct is smaller, so a smaller size is a mistake,
// such as the size of a pointer, and to take it would silently drop the constraints.
constexpr std::size_t kFirstOptionsSize = offsetof(nqueens_options, reserved) + sizeof(int);
constexpr std::size_t kFirstForecastSize = offsetof(nqueens_forecast, is_rough) + sizeof(int);
constexpr std::size_t kLargestStruct = 4096;

// Not a std::string, since it must also report that there is no memory.
thread_local std::array<char, 2048> last_error{};

nqueens_status conclude(nqueens_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

template <class Work>
nqueens_status guarded(const Work& work) {
  try {
    work();
    return conclude(NQUEENS_OK, "");
  } catch (const Cancelled& error) {
    return conclude(NQUEENS_CANCELLED, error.what());
  } catch (const std::invalid_argument& error) {
    return conclude(NQUEENS_BAD_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return conclude(NQUEENS_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return conclude(NQUEENS_FAILED, error.what());
  } catch (...) {
    if (!std::current_exception()) throw;  // A callback's pthread_exit, which must not be stopped.
    return conclude(NQUEENS_FAILED, "a callback threw an exception");
  }
}

template <class Pointer>
Pointer required(Pointer pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument(std::string(name) + " is NULL");
  return pointer;
}

template <class Item>
std::span<const Item> items(const Item* first, std::size_t count, const char* name) {
  return {count == 0 ? first : required(first, name), count};
}

void require_size(std::size_t size, std::size_t first_size, const std::string& type) {
  if (size < first_size || size > kLargestStruct) {
    throw std::invalid_argument("the size member must be sizeof(" + type + "), not " +
                                std::to_string(size));
  }
}

/// What an older program's struct lacks is zero. What a newer one's adds must be zero too.
nqueens_options in_this_version(const nqueens_options* given) {
  nqueens_options known{};
  if (given == nullptr) return known;
  require_size(given->size, kFirstOptionsSize, "nqueens_options");
  const std::span bytes(reinterpret_cast<const char*>(given), given->size);
  const std::size_t shared = std::min(bytes.size(), sizeof known);
  std::memcpy(&known, given, shared);
  const auto is_set = [](char byte) { return byte != 0; };
  if (known.reserved != 0 || std::ranges::any_of(bytes.subspan(shared), is_set)) {
    throw std::invalid_argument(std::string("an option is set that nqueens ") + version() +
                                " does not have; unused members must be zero");
  }
  return known;
}

std::vector<Square> read_squares(const nqueens_square* first, std::size_t count, const char* name) {
  std::vector<Square> squares;
  for (const auto [row, column] : items(first, count, name)) squares.push_back({row, column});
  return squares;
}

static_assert(Symmetry{NQUEENS_HALF_TURN} == Symmetry::kHalfTurn &&
              Symmetry{NQUEENS_QUARTER_TURN} == Symmetry::kQuarterTurn);

Constraints read_constraints(const nqueens_options& given) {
  return {.queens = read_squares(given.queens, given.queen_count, "queens"),
          .blocked = read_squares(given.blocked, given.blocked_count, "blocked"),
          .row_set = given.row_set != nullptr ? std::optional(*given.row_set) : std::nullopt,
          .symmetric = Symmetry{given.symmetric}};
}

std::optional<Shard> read_share(std::uint64_t index, std::uint64_t parts, std::uint64_t last) {
  if (index == 0 && parts == 0 && last == 0) return std::nullopt;
  return Shard{index, parts, last != 0 ? last : index};
}

Options read_options(const nqueens_options* pointer) {
  const nqueens_options given = in_this_version(pointer);
  const auto text = [](const char* chars) { return chars != nullptr ? chars : ""; };
  const std::span devices = items(given.devices, given.device_count, "devices");
  Options options{.constraints = read_constraints(given),
                  .threads = given.threads,
                  .engine = text(given.engine),
                  .simd = text(given.simd),
                  .checkpoint = text(given.checkpoint),
                  .gpu = given.gpu != 0,
                  .devices = {devices.begin(), devices.end()}};
  if (given.stop != nullptr) options.stop = given.stop->source.get_token();
  options.shard = read_share(given.shard_index, given.shard_parts, given.shard_last);
  options.part = read_share(given.part_index, given.part_parts, given.part_last);
  options.label = text(given.label);
  if (given.on_progress != nullptr) {
    options.on_progress = [given](const Progress& now) {
      const nqueens_progress progress{sizeof progress, now.fraction, now.seconds,
                                      now.seconds_left.value_or(-1), now.solutions_per_second};
      if (given.on_progress(&progress, given.context) != 0) throw Cancelled();
    };
  }
  if (given.on_warning != nullptr) {
    options.on_warning = [given](const std::string& message) {
      given.on_warning(message.c_str(), given.context);
    };
  }
  return options;
}

/// In C++ an empty path means no checkpoint. In C that is NULL, and "" is a name that went missing.
Options read_count_options(const nqueens_options* pointer) {
  const char* checkpoint = in_this_version(pointer).checkpoint;
  if (checkpoint != nullptr && *checkpoint == '\0') {
    throw std::invalid_argument("checkpoint must name a file, or be NULL for none");
  }
  return read_options(pointer);
}

Visitor read_visitor(nqueens_visitor visit, void* context) {
  return [visit = required(visit, "visit"), context](std::span<const int> columns) {
    return visit(columns.data(), static_cast<int>(columns.size()), context) == 0;
  };
}

/// Checks where the total goes first, so that no long count is lost for want of a place.
template <class Find>
nqueens_status give_total(nqueens_total* total, const Find& find) {
  return guarded([&] {
    required(total, "total");
    const Count count = find();
    nqueens_total found{
        static_cast<std::uint64_t>(count >> 64), static_cast<std::uint64_t>(count), {}};
    to_string(count).copy(found.text, sizeof found.text - 1);
    *total = found;
  });
}

}  // namespace

// C linkage makes these the header's functions, though they stand in the namespace.
extern "C" {

const char* nqueens_version() { return version(); }

const char* nqueens_last_error() { return last_error.data(); }

nqueens_stop* nqueens_stop_new() try { return new nqueens_stop; } catch (const std::bad_alloc&) {
  return nullptr;
}

void nqueens_stop_request(nqueens_stop* stop) {
  if (stop != nullptr) stop->source.request_stop();
}

void nqueens_stop_free(nqueens_stop* stop) { delete stop; }

nqueens_status nqueens_count(int n, const nqueens_options* options, nqueens_total* total) {
  return give_total(total, [&] { return count(n, read_count_options(options)); });
}

nqueens_status nqueens_count_unique(int n, const nqueens_options* options, nqueens_total* total) {
  return give_total(total, [&] { return count_unique(n, read_count_options(options)); });
}

nqueens_status nqueens_merge(const char* const* checkpoints, size_t checkpoint_count,
                             const nqueens_options* options, nqueens_total* total) {
  return give_total(total, [&] {
    std::vector<std::filesystem::path> files;
    for (const char* name : items(checkpoints, checkpoint_count, "checkpoints")) {
      files.emplace_back(required(name, "a checkpoint's name"));
    }
    return merge(files, read_options(options).on_warning);
  });
}

nqueens_status nqueens_for_each_solution(int n, const nqueens_options* options,
                                         nqueens_visitor visit, void* context) {
  return guarded([&] {
    const Options read = read_options(options);
    for_each_solution(n, read_visitor(visit, context), read.constraints, read.stop);
  });
}

nqueens_status nqueens_for_each_unique_solution(int n, const nqueens_options* options,
                                                nqueens_visitor visit, void* context) {
  return guarded([&] {
    const Options read = read_options(options);
    if (read.constraints != Constraints{}) {
      throw std::invalid_argument(
          "unique solutions take no constraints: they break the symmetries");
    }
    for_each_unique_solution(n, read_visitor(visit, context), read.stop);
  });
}

nqueens_status nqueens_estimate(int n, const nqueens_options* options, double sample_seconds,
                                nqueens_forecast* forecast) {
  return guarded([&] {
    const std::size_t size = required(forecast, "forecast")->size;
    require_size(size, kFirstForecastSize, "nqueens_forecast");
    const Estimate found = estimate(n, read_count_options(options),
                                    sample_seconds == 0 ? kSampleSeconds : sample_seconds);
    const nqueens_forecast known{.size = size,
                                 .seconds = found.seconds,
                                 .seconds_low = found.seconds_low,
                                 .seconds_high = found.seconds_high,
                                 .memory_bytes = found.memory_bytes,
                                 .threads = found.threads,
                                 .is_rough = found.is_rough};
    std::memset(forecast, 0, size);
    std::memcpy(forecast, &known, std::min(size, sizeof known));
  });
}

nqueens_status nqueens_for_each_device(int (*visit)(const nqueens_device* device, void* context),
                                       void* context) {
  return guarded([&] {
    required(visit, "visit");
    for (const DeviceInfo& info : list_devices()) {
      const nqueens_device device{sizeof device, info.name.c_str(), info.memory_bytes, info.number,
                                  info.is_gpu};
      if (visit(&device, context) != 0) break;
    }
  });
}

}  // extern "C"
}  // namespace nqueens
