#include "tools/CommandLine.h"

#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "support/Text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/ranges.h>

namespace ompxray {
namespace {

void refuseAny(const std::vector<std::string> &Problems,
               std::string_view Prefix) {
  for (const std::string &Problem : Problems)
    writeToStderr(noticeText(std::string(Prefix) + Problem));
  if (!Problems.empty())
    std::exit(BadUsage);
}

std::string_view defaultOf(const OptionInfo &Option, const Syntax &Of) {
  for (const std::string_view Own : split(Of.Defaults, ':'))
    if (const auto Parts = split(Own, '='); Parts[0] == Option.Name)
      return Parts[1];
  return Option.Default;
}

/// Returns their names.
std::vector<const char *> declareOptions(CLI::App &App, const Syntax &Of,
                                         Options &Chosen) {
  std::vector<const char *> Names;
  const auto Declare = [&](const char *Name, const std::string &Values,
                           const char *Help,
                           const std::function<void(const std::string &)> &Take,
                           const char *ShortName = nullptr) {
    return App
        .add_option_function<std::string>(
            (ShortName ? std::string(ShortName) + ",--" : "--") +
                Names.emplace_back(Name),
            [Name, Values, Take](const std::string &Value) {
              // As when the value is forgotten, or options are joined by
              // commas.
              if (Value.starts_with("--") ||
                  (Values != "CMD" && swallowsOption(Value)))
                fail(BadUsage,
                     fmt::format("{}: '{}' holds another option; give each "
                                 "its own argument and value",
                                 Name, excerpt(Value)));
              Take(Value);
            },
            Help)
        ->option_text(Values)
        ->take_last();
  };
  for (const OptionInfo &Option : optionTable())
    if (Of.Only.empty() || std::ranges::count(Of.Only, Option.Name))
      Declare(Option.Name,
              *Option.Default
                  ? fmt::format("{} [{}]", Option.Values, defaultOf(Option, Of))
                  : Option.Values,
              Option.Help, [&Chosen, &Option](const std::string &Value) {
                if (const auto Refusal = Chosen.set(Option.Name, Value))
                  fail(BadUsage, *Refusal);
              });
  for (const ValueFlag &Flag : Of.OwnFlags)
    Declare(
        Flag.Name, Flag.Values, Flag.Help,
        [&Flag](const std::string &Value) {
          (Flag.Each ? Flag.Each->emplace_back() : *Flag.Into) = Value;
        },
        Flag.ShortName)
        ->trigger_on_parse(Flag.Each != nullptr);
  for (const Switch &Flag : Of.Switches)
    App.add_flag(std::string("--") + Names.emplace_back(Flag.Name), *Flag.Into,
                 Flag.Help);
  return Names;
}

} // namespace

CommandLine parseCommandLine(int Count, char **Arguments, const Syntax &Of) {
  CommandLine Given;
  Given.Chosen.apply(Of.Defaults);
  if (const char *List = std::getenv(OptionsVariable))
    refuseAny(Given.Chosen.apply(List), std::string(OptionsVariable) + ": ");

  const std::string Usage =
      Of.Operands ? fmt::format("{} [options] [--] {}", Of.Name, Of.Operands)
                  : fmt::format("{} [options]", Of.Name);
  CLI::App App(Of.Description, Of.Name);
  struct Help : CLI::Formatter {
    std::string Usage;
    std::string make_usage(const CLI::App *, std::string) const override {
      return "\nUsage: " + Usage + "\n";
    }
  };
  const auto Layout = std::make_shared<Help>();
  Layout->Usage = Usage;
  App.formatter(Layout)->allow_extras()->prefix_command(Of.RunsOperands);
  App.set_version_flag("--version", std::string(Of.Name) + " " OMPXRAY_VERSION);
  App.footer("The options of ompxray also work as "
             "OMPXRAY_OPTIONS=name=value:name=value.");
  const auto Names = declareOptions(App, Of, Given.Chosen);
  try {
    App.parse(Count, Arguments);
  } catch (const CLI::Success &Done) {
    std::exit(App.exit(Done));
  } catch (const CLI::ParseError &Error) {
    fail(BadUsage, Error.what());
  }

  Given.Operands = App.remaining();
  for (auto Word = Given.Operands.begin(); Word != Given.Operands.end();
       ++Word) {
    if (*Word == "--") {
      Given.Operands.erase(Word);
      break;
    }
    if (Word->starts_with('-'))
      fail(BadUsage, fmt::format("unknown option '{}'; the options are {}",
                                 excerpt(Word->substr(0, Word->find('='))),
                                 fmt::join(Names, ", ")));
    if (Of.RunsOperands)
      break;
  }
  if (!Of.Operands && !Given.Operands.empty())
    fail(BadUsage,
         fmt::format("'{}' belongs to no option; put a command in quotes",
                     excerpt(Given.Operands[0])));
  if (Of.Operands && Given.Operands.empty())
    fail(BadUsage, fmt::format("no {} given; usage: {}",
                               Of.RunsOperands ? "program" : "file", Usage));
  if (!Given.Chosen.Suppressions.empty())
    refuseAny(Given.Ignored.load(Given.Chosen.Suppressions), "");
  return Given;
}

} // namespace ompxray
