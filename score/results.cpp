#include "score/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "io/quantities.hpp"
#include "io/strings.hpp"
#include "parallel/machine/machine.hpp"
#include "score/work.hpp"

namespace nqueens::score {
namespace {

// Other processes may keep this many CPUs busy, or this share of the threads, without a warning.
constexpr double kHarmlessLoad = 0.1;
constexpr double kHarmlessShare = 0.03;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::optional<double> rate_of(const Results& results, std::string_view piece,
                              std::string_view workers) {
  for (const Series& series : results.series) {
    if (series.piece == piece && series.workers == workers) return median(series.rates);
  }
  return std::nullopt;
}

/// The different values of a member of the series, in the order of their first.
io::Texts all_of(const Results& results, std::string Series::*member) {
  io::Texts found;
  for (const Series& series : results.series) {
    if (std::ranges::count(found, series.*member) == 0) found.push_back(series.*member);
  }
  return found;
}

std::string workers_in_words(const Results& results, std::string_view workers) {
  if (workers == kOneThread) return "one thread";
  if (workers == kAllThreads) return "all threads";
  for (std::size_t place = 0; place < results.devices.size(); ++place) {
    if (workers == device_workers(place)) return io::printable(results.devices[place]);
  }
  return io::printable(workers);
}

/// As in "0.98x", "12.3x" and "1234x".
std::string times(double factor) {
  return fmt::format("{:.{}f}x", factor, factor < 10 ? 2 : factor < 100 ? 1 : 0);
}

std::string score_in_words(const Score& score) {
  return io::format_amount(score.value) +
         (score.spread ? fmt::format(" ±{:.1f}%", 100 * *score.spread) : "");
}

/// The pieces that these workers counted, beside the reference on the same workers.
std::string table(const Results& results, const io::Texts& workers) {
  const io::Texts pieces = all_of(results, &Series::piece);
  const auto reference = std::ranges::find_if_not(pieces, is_scored);
  const auto reference_rate = [&](const std::string& own) {
    return reference == pieces.end() ? std::nullopt : rate_of(results, *reference, own);
  };
  std::vector<io::Texts> rows{{"solutions a second"}};
  for (const std::string& own : workers) {
    rows[0].push_back(workers_in_words(results, own));
    if (reference_rate(own)) rows[0].emplace_back("vs reference");
  }
  for (const std::string& piece : pieces) {
    io::Texts row{piece};
    for (const std::string& own : workers) {
      const std::optional<double> rate = rate_of(results, piece, own);
      if (rate) row.push_back(io::format_amount(*rate));
      if (rate && reference_rate(own)) row.push_back(times(*rate / *reference_rate(own)));
    }
    if (row.size() > 1) rows.push_back(row);
  }
  return '\n' + io::format_columns(rows);
}

void require_same_work(const Results& first, const Results& second) {
  if (first.work != second.work) {
    throw std::invalid_argument(fmt::format("the files are of different sets of work, {} and {}",
                                            io::quote(first.work), io::quote(second.work)));
  }
  const auto answers = [](const Results& results, const std::string& workers) {
    std::map<std::string, core::Count> own;
    for (const Series& series : results.series) {
      if (series.workers == workers) own[series.piece] = series.solutions;
    }
    return own;
  };
  for (const std::string& workers : all_of(first, &Series::workers)) {
    const auto others = answers(second, workers);
    if (others.empty() || others == answers(first, workers)) continue;
    throw std::invalid_argument("the files have different pieces of work, under one name");
  }
}

}  // namespace

Results results_here(std::string_view simd, int threads) {
  return {std::string(kWorkName), NQUEENS_VERSION, parallel::cpu_name(), std::string(simd),
          threads};
}

bool is_scored(std::string_view piece) { return !piece.starts_with(kReference); }

double geometric_mean(std::span<const double> values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

std::optional<Score> score_of(const Results& results, std::string_view workers) {
  std::vector<double> medians;
  std::vector<std::vector<double>> by_round;
  for (const Series& series : results.series) {
    if (series.workers != workers || !is_scored(series.piece)) continue;
    if (medians.empty() || series.rates.size() < by_round.size())
      by_round.resize(series.rates.size());
    medians.push_back(median(series.rates));
    for (std::size_t i = 0; i < by_round.size(); ++i) by_round[i].push_back(series.rates[i]);
  }
  if (medians.empty()) return std::nullopt;
  std::vector<double> scores(by_round.size());
  std::ranges::transform(by_round, scores.begin(), geometric_mean);
  Score score{geometric_mean(medians), std::nullopt};
  if (scores.size() < 2) return score;
  const double middle = geometric_mean(scores);
  double squares = 0;
  for (const double own : scores) squares += std::pow(std::log(own / middle), 2);
  score.spread = std::sqrt(squares / static_cast<double>(scores.size() - 1));
  return score;
}

std::optional<std::string> busy_warning(double other_load, int threads) {
  if (other_load <= std::max(kHarmlessLoad, kHarmlessShare * threads)) return std::nullopt;
  return fmt::format(
      "the machine was busy: other processes kept {:.1f} CPUs at work, so the figures may be low",
      other_load);
}

std::optional<std::string> busy_warning(const Results& results) {
  double sum = 0;
  double slices = 0;
  for (const Series& series : results.series) {
    for (const double load : series.other_loads) sum += load;
    slices += static_cast<double>(series.other_loads.size());
  }
  return busy_warning(sum / std::max(slices, 1.0), results.threads);
}

std::string heading(const Results& results) {
  return io::printable(fmt::format("nqueens {}, {}, {}, {} thread{}; work {}", results.version,
                                   results.cpu, results.simd, results.threads,
                                   results.threads == 1 ? "" : "s", results.work)) +
         '\n';
}

std::string results_text(const Results& results) {
  io::Texts threads;
  io::Texts devices;
  std::vector<io::Texts> scores;
  for (const std::string& workers : all_of(results, &Series::workers)) {
    (workers == kOneThread || workers == kAllThreads ? threads : devices).push_back(workers);
    scores.push_back({"score, " + workers_in_words(results, workers) + ':',
                      score_in_words(score_of(results, workers).value())});
  }
  return (threads.empty() ? "" : table(results, threads)) +
         (devices.empty() ? "" : table(results, devices)) + '\n' + io::format_columns(scores);
}

std::string comparison_text(const Results& first, const Results& second) {
  require_same_work(first, second);
  std::string text = "A: " + heading(first) + "B: " + heading(second);
  const std::size_t headings = text.size();
  for (const std::string& workers : all_of(first, &Series::workers)) {
    const std::optional<Score> a = score_of(first, workers);
    const std::optional<Score> b = score_of(second, workers);
    if (!a || !b) continue;
    std::string title = workers_in_words(first, workers);
    if (title != workers_in_words(second, workers))
      title += " and " + workers_in_words(second, workers);
    std::vector<io::Texts> rows{{title, "A", "B", "B / A"}};
    for (const Series& series : first.series) {
      if (series.workers != workers) continue;
      const double before = median(series.rates);
      const double after = rate_of(second, series.piece, workers).value();
      rows.push_back({io::printable(series.piece), io::format_amount(before),
                      io::format_amount(after), times(after / before)});
    }
    rows.push_back({"score", score_in_words(*a), score_in_words(*b), times(b->value / a->value)});
    text += '\n' + io::format_columns(rows);
  }
  if (text.size() == headings) throw std::invalid_argument("the files have no score in common");
  return text;
}

}  // namespace nqueens::score
