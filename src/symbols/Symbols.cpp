#include "symbols/Symbols.h"

#include "support/LoadedObjects.h"
#include "symbols/SourcePlaces.h"

namespace ompxray {

template <class Question> auto Symbols::ask(Address Inside, Question Ask) {
  using Answer = std::invoke_result_t<Question, ObjectFile &, Address>;
  const auto Segment = findLoadedSegment(Inside);
  if (!Segment)
    return Answer{};
  const auto Open = Files.lock();
  return Ask(Open->try_emplace(Segment->Path, Segment->Path).first->second,
             Inside - Segment->Bias);
}

std::vector<Place> Symbols::callsAt(Address ReturnAddress) {
  return ask(ReturnAddress - 1, placesAt);
}

Place Symbols::locate(const Site &Where) {
  Place Known = Where.Recorded;
  if (!Known.File.empty())
    return Known;
  const std::vector<Place> Calls = callsAt(Where.ReturnAddress);
  if (Calls.empty())
    return Known;
  Known.File = Calls[0].File;
  if (!Known.Line)
    Known.Line = Calls[0].Line;
  if (Known.Function.empty())
    Known.Function = Calls[0].Function;
  return Known;
}

std::optional<Symbol> Symbols::symbolAt(Address Inside) {
  return ask(Inside, [Inside](ObjectFile &File, Address InFile) {
    auto Found = File.symbolAt(InFile);
    if (Found)
      Found->Range.Begin += Inside - InFile;
    return Found;
  });
}

} // namespace ompxray
