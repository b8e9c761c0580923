#include "offline/proof/Targets.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string nameOfLine(const Place &Where, const Revision &Sources) {
  std::error_code Missing;
  const std::string Path = canonical(SourceFile::pathOf(Where), Missing);
  return fmt::format("{}:{}", Missing ? Where.File : Path,
                     Sources.originalLine(Path, Where.Line));
}

std::string nameOfData(const remedy::HeapArray &Array,
                       const Revision &Sources) {
  return Array.Size ? fmt::format("{} {}", nameOfLine(Array.Allocator, Sources),
                                  Array.Size)
                    : "";
}

/// One allocator can make many arrays, which their clauses tell apart.
std::string nameOfData(const remedy::Mapping &Mapping,
                       const Revision &Sources) {
  return nameOfData(Mapping.Array, Sources) + partsOfItem(Mapping.Item).Base;
}

std::string dataOf(const remedy::Change &Needed, const Revision &Sources) {
  return std::visit(
      [&Sources](const auto &Facts) -> std::string {
        if constexpr (requires { Facts.Data; })
          return nameOfData(Facts.Data, Sources);
        else if constexpr (requires { Facts.Section; })
          return nameOfData(Facts.Section, Sources);
        else if constexpr (requires { Facts.Smaller; })
          return nameOfData(Facts.Smaller, Sources);
        else if constexpr (requires { Facts.Array; })
          return nameOfData(Facts.Array, Sources);
        return {};
      },
      Needed);
}

} // namespace

Target::Target(const Diagnostic &Found, const Revision &Sources)
    : Found(Found),
      Key(fmt::format("{} {} {}", static_cast<int>(Found.Kind),
                      withoutIndices(partsOfItem(Found.Variable).Base),
                      nameOfLine(Found.Location, Sources))),
      Data(Found.Mend ? dataOf(Found.Mend->Needed, Sources) : ""),
      Occurrence(Key + Data) {
  if (Found.Mend)
    for (const Place &Frame : Found.Mend->Stack)
      Occurrence += nameOfLine(Frame, Sources);
}

std::string Target::nameOf(const Candidate &Way,
                           const Revision &Sources) const {
  std::string Name = Key + Data;
  for (const Edit &Change : Way.Edits)
    Name += fmt::format("{}:{}:{}", Change.File,
                        Sources.originalLine(Change.File, Change.Begin.Line),
                        Change.Text);
  return Name;
}

} // namespace ompxray
