// Results in Google Benchmark's JSON, which bench/tools/results.py reads too. A row is one round of
// one piece, and its time is for one pass at the workers' joint pace.
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>

#include "io/strings.hpp"
#include "parallel/machine/machine.hpp"
#include "parallel/machine/stopwatch.hpp"
#include "score/results.hpp"

namespace nqueens::score {
namespace {

constexpr std::string_view kFamily = "score/";
constexpr std::string_view kAnswer = "answer=";

// They keep every ratio and mean finite.
constexpr double kLeastRate = 1e-30;
constexpr double kMostRate = 1e30;
constexpr std::size_t kMostSeries = 1000;

std::string read_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(kMostFileBytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad())
    throw std::invalid_argument(std::generic_category().message(errno));
  text.resize(stream.gcount());
  if (text.size() > kMostFileBytes) {
    throw std::invalid_argument("it is over " + parallel::format_bytes(kMostFileBytes) +
                                ", the limit for a file of scores");
  }
  if (io::has(text, '\0')) throw std::invalid_argument("it is not UTF-8 text; save it as that");
  return text;
}

void add_row(Results& results, const nlohmann::json& row) {
  const std::string name = row.at("name");
  const std::string label = row.at("label");
  const double rate = row.at("solutions_per_second");
  const std::size_t slash = name.rfind('/');
  const auto solutions =
      core::parse_count(label.starts_with(kAnswer) ? label.substr(kAnswer.size()) : "");
  if (!name.starts_with(kFamily) || slash < kFamily.size() || !solutions || rate < kLeastRate ||
      rate > kMostRate) {
    throw std::invalid_argument("its row " + io::quote(name) +
                                " is not one that 'nqueens bench' writes");
  }
  const Series own{name.substr(kFamily.size(), slash - kFamily.size()), name.substr(slash + 1),
                   *solutions};
  auto series = std::ranges::find_if(results.series, [&](const Series& other) {
    return other.piece == own.piece && other.workers == own.workers;
  });
  if (series == results.series.end()) series = results.series.insert(series, own);
  if (series->solutions != own.solutions)
    throw std::invalid_argument("it has two answers for " + io::quote(name));
  if (results.series.size() > kMostSeries)
    throw std::invalid_argument(fmt::format("it has over {} cases", kMostSeries));
  series->rates.push_back(rate);
}

Results parse_results(const std::string& text) {
  const nlohmann::json json = nlohmann::json::parse(text);
  if (!json.contains("context") || !json.at("context").contains("work")) {
    throw std::invalid_argument(
        "it names no set of work, so 'nqueens bench --json' did not write it");
  }
  const nlohmann::json& context = json.at("context");
  Results results{context.at("work"), context.at("version"), context.at("cpu"), context.at("simd"),
                  context.at("threads")};
  while (context.contains(device_workers(results.devices.size()))) {
    results.devices.push_back(context.at(device_workers(results.devices.size())));
  }
  for (const nlohmann::json& row : json.at("benchmarks")) add_row(results, row);
  return results;
}

}  // namespace

std::string results_json(const Results& results) {
  using Json = nlohmann::ordered_json;
  Json context{{"date", parallel::utc_now()},
               {"executable", "nqueens bench"},
               {"num_cpus", parallel::usable_cpus().size()},
               {"work", results.work},
               {"version", results.version},
               {"commit", parallel::build_commit()},
               {"compiler", parallel::build_compiler()},
               {"cpu", io::printable(results.cpu)},
               {"simd", results.simd},
               {"threads", results.threads}};
  for (std::size_t place = 0; place < results.devices.size(); ++place) {
    context[device_workers(place)] = io::printable(results.devices[place]);
  }
  Json rows = Json::array();
  for (std::size_t number = 0; number < results.series.size(); ++number) {
    const Series& series = results.series[number];
    const Score score = score_of(results, series.workers).value();
    context["score/" + series.workers] = score.value;
    if (score.spread) context["spread/" + series.workers] = *score.spread;
    const std::string name = fmt::format("{}{}/{}", kFamily, series.piece, series.workers);
    for (std::size_t round = 0; round < series.rates.size(); ++round) {
      const double milliseconds =
          1000 * static_cast<double>(series.solutions) / series.rates[round];
      rows.push_back({{"name", name},
                      {"family_index", number},
                      {"per_family_instance_index", 0},
                      {"run_name", name},
                      {"run_type", "iteration"},
                      {"repetitions", series.rates.size()},
                      {"repetition_index", round},
                      {"threads", 1},
                      {"iterations", 1},
                      {"real_time", milliseconds},
                      {"cpu_time", milliseconds},
                      {"time_unit", "ms"},
                      {"solutions_per_second", series.rates[round]},
                      {"other_load", std::max(series.other_loads[round], 0.0)},
                      {"label", std::string(kAnswer) + core::to_string(series.solutions)}});
    }
  }
  return Json{{"context", context}, {"benchmarks", rows}}.dump(2) + '\n';
}

Results read_results(const std::filesystem::path& file) {
  try {
    return parse_results(read_text(file));
  } catch (const std::invalid_argument& refusal) {
    throw std::invalid_argument(fmt::format("{}: {}", file.string(), refusal.what()));
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();  // It starts with the library's own code for it.
    throw std::invalid_argument(
        fmt::format("{}: it is not the JSON of 'nqueens bench --json': {:.200}", file.string(),
                    io::printable(cause.substr(cause.find(' ') + 1))));
  }
}

}  // namespace nqueens::score
