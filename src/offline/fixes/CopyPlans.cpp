// The steps that plans for copies in both directions share.
#include "offline/fixes/CopyRepair.h"
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"

namespace ompxray {

void repairCopies(Plan &Ways, const MappedData &Data,
                  const remedy::CopyOfMapping &Facts, bool IsToHost) {
  Ways.noteObstacle(Obstacle::CopyIsDropped, Data.dropsCopies());
  Ways.stackOf(Facts.State.HostWrite);
  CopyRepair Repair(Ways, Data);
  Repair.seeLaunch(Facts.At);
  if (IsToHost)
    Repair.seeRead(Data.FindingStack);
  const FlowAnswer Before = Repair.follow();
  FixBuilder Trial;
  const Obstacle Why = Repair.complete(Trial, Data.mayBeSetOnHost());
  Ways.noteObstacle(Why);
  if (IsToHost)
    Trial.Result.Replaced = OldValues::AreUnknown;
  if (Why == Obstacle::None &&
      std::ranges::count(Before.Missed, IsToHost, &MissedCopy::IsToHost))
    Ways.adopt(std::move(Trial));
}

void lengthenCopies(Plan &Ways, const MappedData &Data, bool IsToHost) {
  std::set<const Statement *> Seen;
  for (const Frames Known : {Frames(Data.FindingStack), Frames(Data.Stack)})
    for (const SourcePoint &Frame : Known)
      for (const SourceDirective &Copies : Frame.directives()) {
        const auto Old = Copies.Step->Parts.empty() && !Copies->has("enter") &&
                                 Seen.insert(Copies.Step).second
                             ? Data.itemIn(Copies)
                             : std::nullopt;
        // A first index that varies is meant for a part.
        if (!Old || Copies->mapTypeOf(Old->In) != (IsToHost ? "from" : "to") ||
            !pathsIn(Old->Item.parts().Lower.value_or("")).empty())
          continue;
        if (const auto Whole = Data.wholeOf(Copies, *Old))
          Ways.guess().change(Copies, *Old, Copies->mapTypeOf(Old->In),
                              Whole->Text);
      }
}

void copyInWhenMapped(FixBuilder &Way, const MappedData &Data) {
  if (!Data.Maps || !Data.Item)
    return;
  const std::string Type = (*Data.Maps)->mapTypeOf(Data.Item->In);
  if (Type == "alloc" || Type == "from")
    Way.retype(*Data.Maps, *Data.Item, Type == "from" ? "tofrom" : "to");
}

} // namespace ompxray
