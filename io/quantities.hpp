// Durations, rates and shares, rounded for people to read, and tables of them.
#pragma once

#include <string>
#include <vector>

namespace nqueens::io {

/// As in "0.25 s", "42 s", "3 min 20 s", "5 h 2 min", "12 days" and "3.5 years".
std::string format_duration(double seconds);

/// As in "42 s (35 s to 50 s)". A rough one keeps a single digit: "3 h (rough: 1 h to 10 h)".
std::string format_estimate(double seconds, double low_seconds, double high_seconds, bool is_rough);

/// As in "950" and "1.25 G".
std::string format_amount(double amount);

/// As in "42.5%". Rounded down, so that only the whole is 100.0%.
std::string format_percent(double fraction);

/// A line for each row, with the first column set to the left and the others to the right.
std::string format_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace nqueens::io
