// Hands a program's description to CLI11, a subcommand for each command. Values stay text here:
// CLI11's own conversions would take "0x10" and "010" for numbers, so numbers.cpp reads them.
#include "cli/args/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

#include "cli/terminal/output.hpp"

namespace nqueens::cli {
namespace {

// Every word that holds a value goes to CLI11 with this mark at its end, so that it comes back as
// it was typed. Otherwise CLI11 would read "[a,b]" as a list, end a subcommand at "++", and give
// "--board=" the next word. No real argument can contain the mark.
constexpr char kValueMark = '\0';

std::string marked(const std::string& word) {
  const bool is_bare_option = word.starts_with("--") ? word.find('=') == std::string::npos
                                                     : word.starts_with('-') && word.size() <= 2;
  return is_bare_option ? word : word + kValueMark;
}

std::string unmarked(const std::string& word) { return word.substr(0, word.find(kValueMark)); }

// A last positional argument that catches what no other takes. It also makes "--" work: CLI11
// leaves a subcommand there unless a positional argument is still empty.
constexpr const char* kSurplus = "SURPLUS";

void add_option(CLI::App& app, const Option& option) {
  const std::string names = option.alias.empty() ? std::string(option.name)
                                                 : fmt::format("{},{}", option.alias, option.name);
  const bool takes_no_word = !option.is_positional() && (option.is_flag() || option.needs_equals);
  CLI::Option* added = takes_no_word ? app.add_flag(names) : app.add_option(names);
  added->description(std::string(option.help));
  added->take_all();  // collect() refuses a repeat, in plainer words than CLI11's.
  if (option.is_positional()) {
    if (option.repeatable) added->expected(1, -1)->allow_extra_args();
  } else if (option.needs_equals) {
    added->option_text(fmt::format("[={}]", option.value));
  } else if (!option.is_flag()) {
    added->type_name(std::string(option.value));
  }
}

/// What the user typed for one use of an option, given CLI11's result for it.
std::string value_of(const Option& option, const std::string& result) {
  std::string value = unmarked(result);
  if (option.is_flag() && value != "true") {
    throw std::invalid_argument(fmt::format("{} takes no value", option.name));
  }
  if (option.needs_equals) {
    if (value == result) return "";  // With no mark, this is CLI11's "true" for a bare flag.
    if (value.empty()) {
      throw std::invalid_argument(fmt::format("{} needs a value after the =", option.name));
    }
  }
  if (!option.is_positional() && value.starts_with("--")) {  // As in "--checkpoint --json".
    throw std::invalid_argument(
        fmt::format("{} needs a value before {}", option.name, quote(value)));
  }
  return value;
}

Arguments collect(const CLI::App& app, const Command& command) {
  Arguments arguments;
  for (const Option& option : command.options) {
    const std::vector<std::string>& results = app.get_option(std::string(option.name))->results();
    if (results.size() > 1 && !option.repeatable && !option.is_flag()) {
      throw std::invalid_argument(fmt::format("{} is given more than once", option.name));
    }
    for (const std::string& result : results) arguments.add(option, value_of(option, result));
  }
  return arguments;
}

/// The examples are not CLI11's footer, since its newer versions reflow that and lose the columns.
std::string help_with_examples(const CLI::App& app, std::string_view examples) {
  const auto trimmed = [](std::string_view text) {
    text = text.substr(0, text.find_last_not_of('\n') + 1);
    return text.substr(std::min(text.find_first_not_of('\n'), text.size()));
  };
  return fmt::format("{}\n\nExamples:\n{}\n", trimmed(app.help()), trimmed(examples));
}

/// Writes out the two short forms that CLI11 has no way to declare: `help X` for `X --help`, and
/// the default command. Afterwards the first word is a command, --help or --version.
void expand_short_forms(const Program& program, std::vector<std::string>& words) {
  if (words.empty()) {
    throw std::invalid_argument(
        fmt::format("give a board size, as in '{0} 8'; see '{0} --help'", program.name));
  }
  if (words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::string first = words.front();
  std::vector<std::string_view> names;
  names.reserve(program.commands.size());
  for (const Command& command : program.commands) names.push_back(command.name);
  if (first == "--version" || std::count(names.begin(), names.end(), first) != 0) return;
  if (first == "--help" || first == "-h") return;
  if (std::isalpha(static_cast<unsigned char>(first[0])) != 0) {
    throw std::invalid_argument(fmt::format("{} is neither a board size nor a command ({})",
                                            quote(first), fmt::join(names, ", ")));
  }
  words.emplace(words.begin(), names.front());
}

}  // namespace

void Arguments::add(const Option& option, std::string value) {
  values_[option.name].push_back(std::move(value));
}

bool Arguments::has(const Option& option) const { return values_.contains(option.name); }

std::optional<std::string> Arguments::value(const Option& option) const {
  if (!has(option)) return std::nullopt;
  return values_.at(option.name).back();
}

std::vector<std::string> Arguments::values(const Option& option) const {
  return has(option) ? values_.at(option.name) : std::vector<std::string>{};
}

void Arguments::refuse_together(const Option& option, const std::vector<Option>& others) const {
  for (const Option& other : others) {
    if (has(option) && has(other)) {
      throw std::invalid_argument(
          fmt::format("{} cannot be used with {}", option.name, other.name));
    }
  }
}

Request parse_command_line(const Program& program, std::vector<std::string> words) {
  CLI::App app(std::string(program.summary), std::string(program.name));
  app.allow_extras();
  app.set_version_flag("--version", fmt::format("{} {}\n", program.name, NQUEENS_VERSION))
      ->description("Print the version and exit");

  expand_short_forms(program, words);
  const Command* chosen = nullptr;
  CLI::App* subcommand = nullptr;
  for (const Command& command : program.commands) {
    CLI::App* added = app.add_subcommand(std::string(command.name), std::string(command.summary));
    if (command.name != words.front()) continue;
    chosen = &command;
    subcommand = added;
    for (const Option& option : command.options) add_option(*added, option);
    added->add_option(kSurplus);
  }
  const auto refusal = [&](const std::string& cause) {
    return std::invalid_argument(fmt::format("{}; see '{} {} --help'", cause, program.name,
                                             chosen == nullptr ? "" : chosen->name));
  };

  std::transform(words.begin() + 1, words.end(), words.begin() + 1, marked);
  std::reverse(words.begin(), words.end());  // CLI11 takes its words from the back.
  try {
    app.parse(words);
  } catch (const CLI::CallForVersion& version) {
    return {.reply = version.what()};
  } catch (const CLI::CallForHelp&) {
    if (chosen == nullptr) return {.reply = help_with_examples(app, program.examples)};
    subcommand->remove_option(subcommand->get_option(kSurplus));
    return {.reply = help_with_examples(app, chosen->examples)};
  } catch (const CLI::ParseError& error) {
    throw refusal(error.what());
  }
  if (chosen == nullptr) throw refusal("give a command");
  for (const std::string& extra : subcommand->remaining()) {
    if (extra.starts_with('-') && extra != "--") {
      throw refusal(fmt::format("unknown option {}", quote(unmarked(extra))));
    }
  }
  if (const auto& surplus = subcommand->get_option(kSurplus)->results(); !surplus.empty()) {
    throw refusal(fmt::format("unexpected argument {}", quote(unmarked(surplus.front()))));
  }
  return {.command = chosen, .arguments = collect(*subcommand, *chosen)};
}

}  // namespace nqueens::cli
