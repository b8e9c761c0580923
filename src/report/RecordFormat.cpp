#include "report/RecordFormat.h"

#include "explain/AllocationNames.h"
#include "findings/CallChains.h"
#include "report/Json.h"
#include "support/LoadedObjects.h"

#include <unistd.h>

#include <filesystem>

namespace ompxray {
namespace {

std::string recordLine(const char *Type, const Json &Fields) {
  Json Line{{"record", RecordVersion}, {"type", Type}, {"pid", getpid()}};
  Line.update(Fields);
  return textOf(Line) + '\n';
}

Json recordedPlace(const Place &Where) {
  return {
      {"file", Where.File}, {"line", Where.Line}, {"function", Where.Function}};
}

Json recordedStep(CheckContext &Ctx, const RecordedStep &Step) {
  static constexpr std::array Actions{"map",    "send",      "fetch",
                                      "launch", "host-read", "host-write"};
  Json Fields{{"action", Actions[static_cast<std::size_t>(Step.What)]},
              {"count", Step.Count}};
  if (Step.Bytes)
    Fields["bytes"] = Step.Bytes;
  if (Step.ReadsSent || Step.Writes)
    Fields.update({{"reads_sent", Step.ReadsSent}, {"writes", Step.Writes}});
  Json &Stack = Fields["stack"] = Json::array();
  for (const Place &Call : callChainOf(Ctx, Step.Through))
    Stack.push_back(recordedPlace(Call));
  Json &Next = Fields["next"] = Json::array();
  for (const auto &[Index, Count] : Step.Next)
    Next.push_back({{"step", Index}, {"count", Count}});
  return Fields;
}

} // namespace

std::string programRecordLine() {
  std::error_code Unknown;
  return recordLine(
      "program",
      {{"path",
        std::filesystem::read_symlink("/proc/self/exe", Unknown).string()},
       {"libraries", loadedLibraries()}});
}

std::string accessRecordLines(CheckContext &Ctx, const AccessRecord &Record) {
  std::string Lines;
  for (const RecordedAllocation &Data : Record.Allocations) {
    const auto [Name, Allocated] = nameOfAllocation(Ctx, Data);
    Json Steps = Json::array();
    for (const RecordedStep &Step : Data.Steps)
      Steps.push_back(recordedStep(Ctx, Step));
    Lines += recordLine(
        "allocation",
        {{"name", Name},
         {"size", Data.Size},
         {"allocated", Allocated.Line ? recordedPlace(Allocated) : Json()},
         {"steps", std::move(Steps)}});
  }
  return Lines + recordLine("end", {{"complete", !Record.IsCutShort}});
}

} // namespace ompxray
