#include "report/ProtectedFiles.h"

#include "options/ReportPath.h"
#include "source/Suffixes.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fstream>

namespace ompxray {
namespace {

namespace fs = std::filesystem;

std::string firstBytesOf(const fs::path &File) {
  std::string Start(16, '\0');
  Start.resize(std::ifstream(File, std::ios::binary)
                   .read(Start.data(), std::ssize(Start))
                   .gcount());
  return Start;
}

bool isSourceName(const fs::path &File) {
  constexpr std::array Others{".cl", ".py", ".sh", ".cmake", ".mk"};
  const std::string Name = lowercase(File.filename().string());
  return kindOfFile(Name) != FileKind::NoSource ||
         std::ranges::count(Others, fs::path(Name).extension().string()) ||
         Name == "makefile" || Name == "cmakelists.txt";
}

/// Also as the value of an option, as in --mesh=FILE.
bool isNamedBy(const std::string &Word, const fs::path &File) {
  std::error_code Missing;
  return equivalent(File, Word, Missing) ||
         equivalent(File, Word.substr(Word.find('=') + 1), Missing);
}

const char *protectedRoleOf(const fs::path &File, Output Kind,
                            std::span<const std::string> Inputs) {
  std::error_code Missing;
  const fs::file_status Status = status(File, Missing);
  if (!is_regular_file(Status))
    return nullptr;
  const std::string Start = firstBytesOf(File);
  const bool IsReport = Start.starts_with("{\"schema\":");
  const bool IsOfRun = Start.empty() || IsReport ||
                       Start.starts_with("ompxray: ") ||
                       Start.starts_with("[\n{\"");
  if (Kind == Output::OfRun && IsOfRun)
    return nullptr;
  // Some file systems make every file executable, our own outputs included.
  const bool IsOfMerge = Start.starts_with("{\n  \"$schema\"") ||
                         Start.starts_with("# Known findings");
  const bool IsExecutable =
      (Status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  if (Start.starts_with("\177ELF") || Start.starts_with("!<arch>") ||
      Start.starts_with("#!") || (IsExecutable && !IsOfRun && !IsOfMerge))
    return "a program";
  if (isSourceName(canonical(File, Missing)))
    return "a source file";
  if (IsReport)
    return "the JSON report of a run";
  const auto NamesIt = [&File](const std::string &Word) {
    return isNamedBy(Word, File);
  };
  return std::ranges::any_of(Inputs, NamesIt) ? "an input of this command"
                                              : nullptr;
}

} // namespace

std::optional<std::string>
whyNotToReplace(std::string_view Option, const fs::path &Path, Output Kind,
                std::span<const std::string> Inputs) {
  const char *Role = protectedRoleOf(Path, Kind, Inputs);
  if (!Role)
    return std::nullopt;
  return fmt::format("{0} would replace {1}, which is {2}; give it a path of "
                     "its own, as in --{0}=PATH",
                     Option, Path.string(), Role);
}

bool isSameOutput(const fs::path &Left, const fs::path &Right) {
  std::error_code Ignored;
  return !Left.empty() && !Right.empty() && !is_other(status(Left, Ignored)) &&
         weakly_canonical(absolute(Left, Ignored), Ignored) ==
             weakly_canonical(absolute(Right, Ignored), Ignored);
}

std::vector<std::string>
dropProtectedOutputs(Options &Chosen, std::vector<std::string> Command) {
  Command.insert(Command.end(), {Chosen.Suppressions, "/dev/stdin"});
  std::vector<std::string> Refusals;
  for (const auto &[Option, Path] : {std::pair("log", &Chosen.Log),
                                     {"json", &Chosen.Json},
                                     {"trace", &Chosen.Trace},
                                     {"record", &Chosen.Record}})
    if (auto Refusal = whyNotToReplace(Option, expandReportPath(Path->string()),
                                       Output::OfRun, Command)) {
      Refusals.push_back(std::move(*Refusal));
      Path->clear();
    }
  if (isSameOutput(Chosen.Trace, Chosen.Log) ||
      isSameOutput(Chosen.Trace, Chosen.Json)) {
    Refusals.push_back(fmt::format("trace cannot share {} with another report",
                                   Chosen.Trace.string()));
    Chosen.Trace.clear();
  }
  if (std::ranges::any_of(std::array{Chosen.Log, Chosen.Json, Chosen.Trace},
                          std::bind_front(isSameOutput, Chosen.Record))) {
    Refusals.push_back(fmt::format("record cannot share {} with another report",
                                   Chosen.Record.string()));
    Chosen.Record.clear();
  }
  return Refusals;
}

} // namespace ompxray
