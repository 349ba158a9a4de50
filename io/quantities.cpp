#include "io/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nqueens::io {
namespace {

constexpr double kDay = 24 * 3600;
constexpr double kYear = 365.25 * kDay;

std::string format_roughly(double seconds) {
  const auto in_units = [&](double unit, std::string_view name) {
    const double step = std::pow(10, std::floor(std::log10(seconds / unit)));
    return fmt::format("{:.15g} {}", std::round(seconds / unit / step) * step, name);
  };
  if (seconds >= 2 * kYear) return in_units(kYear, "years");
  if (seconds >= 2 * kDay) return in_units(kDay, "days");
  if (seconds >= 3600) return in_units(3600, "h");
  if (seconds >= 60) return in_units(60, "min");
  return seconds >= 0.001 ? in_units(1, "s") : format_duration(seconds);
}

}  // namespace

std::string format_duration(double seconds) {
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 9.95) return fmt::format("{:.2g} s", seconds);
  if (seconds >= 100 * kYear) return fmt::format("{:.0f} years", seconds / kYear);
  if (seconds >= 2 * kYear) return fmt::format("{:.1f} years", seconds / kYear);
  if (seconds >= 10 * kDay) return fmt::format("{:.0f} days", seconds / kDay);
  if (seconds >= 2 * kDay) return fmt::format("{:.1f} days", seconds / kDay);
  const long whole = std::lround(seconds);
  if (whole >= 3600) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} s", whole);
}

std::string format_estimate(double seconds, double low_seconds, double high_seconds,
                            bool is_rough) {
  const auto format = is_rough ? format_roughly : format_duration;
  return fmt::format("{} ({}{} to {})", format(seconds), is_rough ? "rough: " : "",
                     format(low_seconds), format(high_seconds));
}

std::string format_amount(double amount) {
  std::string_view prefix;
  for (const std::string_view larger : {" k", " M", " G", " T", " P", " E"}) {
    if (amount < 999.5) break;
    amount /= 1000;
    prefix = larger;
  }
  return fmt::format("{:.3g}{}", amount, prefix);
}

std::string format_percent(double fraction) {
  return fmt::format("{:.1f}%", std::floor(fraction * 1000) / 10);
}

std::string format_columns(const std::vector<std::vector<std::string>>& rows) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  std::vector<std::ptrdiff_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::ranges::count_if(row[i], starts_character));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += i == 0 ? fmt::format("{:<{}}", row[i], widths[i])
                     : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace nqueens::io
