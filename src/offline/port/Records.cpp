#include "offline/port/Records.h"

#include "report/RecordFormat.h"
#include "symbols/ObjectFile.h"

#include <nlohmann/json.hpp>

namespace ompxray::port {

void Records::read(std::istream &Lines) {
  for (std::string Line; std::getline(Lines, Line);) {
    const auto Fields = nlohmann::json::parse(Line, nullptr, false);
    if (!Fields.is_object())
      continue;
    if (Fields.value("record", 0) != RecordVersion)
      throw std::runtime_error("a record is of another version of ompxray");
    const std::string Type = Fields.at("type");
    if (Type == "program") {
      ++Unfinished;
      Programs.insert(Fields.at("path").get<std::string>());
      Libraries.merge(Fields.at("libraries").get<std::set<std::string>>());
    } else if (Type == "end") {
      Unfinished -= Fields.value("complete", false);
    } else {
      for (const auto &Step : Fields.at("steps"))
        if (const auto &Top = Step.at("stack").at(0); Step.contains("bytes"))
          Directives.emplace(
              std::filesystem::path(Top.at("file").get<std::string>())
                  .filename(),
              Top.at("line"));
    }
  }
}

std::set<CompileUnit> Records::units() const {
  if (Programs.size() > 1)
    throw std::runtime_error(
        "the runs have several programs that offload; port one at a time");
  std::set<CompileUnit> All;
  for (const auto *Binaries : {&Programs, &Libraries})
    for (const std::string &Path : *Binaries)
      for (CompileUnit &Unit : ObjectFile(Path).units())
        if (const std::string Source =
                (std::filesystem::path(Unit.Folder) / Unit.File)
                    .lexically_normal();
            Binaries == &Programs ||
            (withinWorkingFolder(Source) != Source &&
             Path.find("/libompxray") == std::string::npos))
          All.insert(std::move(Unit));
  if (All.empty())
    throw std::runtime_error(
        "the program has no debug information; build it with -g");
  return All;
}

} // namespace ompxray::port
