#include "explain/AccessNames.h"

#include "source/Macros.h"
#include "source/SourceFile.h"
#include "source/Suffixes.h"

namespace ompxray {
namespace {

std::optional<WrittenAccess> writtenAt(std::span<const Place> Frames) {
  const auto Own = std::ranges::find_if_not(Frames, isInHeader);
  if (Frames.empty())
    return std::nullopt;
  // Any other call has the name of a function at its column.
  const bool CallsAccessor =
      Own != Frames.end() && Own != Frames.begin() &&
      std::prev(Own)->Function.find("operator") != std::string::npos;
  const Place &Where = CallsAccessor ? *Own : Frames[0];
  auto Written = isFortranFile(Where.File)
                     ? std::nullopt
                     : accessIn(sourceLinesFrom(Where, 1), Where.Column);
  return Written && !mayBeMacro(*Written, Where) ? Written : std::nullopt;
}

} // namespace

std::vector<Place> framesOf(CheckContext &Ctx, std::vector<Place> Frames,
                            const Site &Launch) {
  const Place Launched = Ctx.Program.locate(Launch);
  for (Place &Frame : Frames) {
    Frame.Folder = Launched.Folder;
    if (!Frame.Line)
      Frame = Launched;
    else if (Frame.Function.empty())
      Frame.Function = Launched.Function;
  }
  return Frames;
}

ElementName nameBySource(std::span<const Place> Where) {
  const std::optional<WrittenAccess> Written = writtenAt(Where);
  if (!Written)
    return {"", "a variable of the kernel"};
  return {Written->Name,
          Written->Brackets.empty() ? Written->Name
                                    : "an element of " + Written->Name,
          BinaryName{"", Where[0], true}};
}

ElementName nameAccess(DiagnosticBuilder &Out, const AccessedElement &Access) {
  const auto &[Holder, Target, Where, Base] = Access;
  RangeNames &Names = Out.Ctx.Names;
  ElementName ByClause = nameElement(Out.Ctx, Holder, Target);

  // A part of a pool has a name and an origin of its own.
  Address Origin = Base               ? Base
                   : Holder.isBlock() ? Holder.Target
                                      : Holder.translate(Holder.HostBase);
  const Variable *Given = Names.of(Holder);
  const Address Shift = Holder.isBlock() ? 0 : Holder.Target - Holder.Host;
  for (const Address Side : {Address{0}, Shift})
    if (const auto Part =
            Given ? std::nullopt
                  : Names.around((Base ? Base : Target.Begin) - Side)) {
      Given = Part->Name;
      Origin = Base ? Base : Part->Range.Begin + Side;
    }
  if (!Given && Holder.Name && !Out.isFromAllocator(Holder))
    return ByClause;

  if (!Out.AccessedAs)
    Out.AccessedAs = ByClause.Path;
  Place Allocated = Out.requesterOf(Holder);
  if (Allocated == Place{} && Holder.CreatedAt)
    Allocated = Out.Ctx.Program.locate(*Holder.CreatedAt);
  ByClause.InBinary = Given ? BinaryName{Given->Name}
                            : BinaryName{ByClause.Path, Allocated, true};
  const std::optional<WrittenAccess> Written = writtenAt(Where);
  if (!Given && (!Written || Written->Name == variableOf(Holder)))
    return ByClause;
  const std::string Name = Given ? Given->Name : Written->Name;
  const auto Offset = static_cast<std::int64_t>(Target.Begin - Origin),
             Size = static_cast<std::int64_t>(Target.Size);
  if (!Written || Written->Brackets.empty() || Offset % Size != 0)
    return {Name, fmt::format("byte {} of {}", Offset, Name),
            ByClause.InBinary};
  const std::string Path = fmt::format("{}{}{}{}", Name, Written->Brackets[0],
                                       Offset / Size, Written->Brackets[1]);
  return {Path, Path, ByClause.InBinary};
}

} // namespace ompxray
