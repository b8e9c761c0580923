#include "explain/MissedCopies.h"

namespace ompxray {
namespace {

const char *directionOf(bool ToDevice) { return ToDevice ? "to" : "from"; }

void blameCompiler(DiagnosticBuilder &Out, const Allocation &Mapping,
                   const Site *At, bool ToDevice) {
  const ListItem Item = Mapping.Name ? Mapping.Name->Parts : ListItem{};
  Out.detail(
      "The compiler has left out any copy that the directive {} asks for.",
      Out.at("skipped", At));
  Out.detail("clang 19 does so for a member that points to pointers, in map "
             "clauses and in target update.");
  Out.fix("compile with a newer clang; or copy {} into a local pointer p, and "
          "add target update {}(p[{}:{}]) while it is mapped",
          Item.Base.empty() ? "the member" : Item.Base, directionOf(ToDevice),
          Item.Lower.value_or(""), Item.Length.value_or("length"));
}

void blameIfClause(DiagnosticBuilder &Out, const SkippedUpdate &Update) {
  Out.detail("The target update {} did NOT copy it {} the device, as its if "
             "clause was false.",
             Out.at("skipped", Update.At), directionOf(Update.ToDevice));
  if (!Out.Result.Fix.starts_with(remedy::IfClauseCause))
    Out.fix("{}{}", remedy::IfClauseCause, Out.Result.Fix);
}

/// Whether the compiler of At, which made or released Mapping, leaves out the
/// copies of such an item whatever its map type is.
bool dropsCopies(CheckContext &Ctx, const Allocation &Mapping, const Site *At,
                 bool ToDevice) {
  using enum MappingEventKind;
  if (!At || !Mapping.Name || !Mapping.Name->Parts.HasMember ||
      Mapping.Past.last(ToDevice ? CopiedIn : CopiedOut) ||
      Mapping.Past.last(ToDevice ? SkippedIn : SkippedOut) == At)
    return false;
  const Type *Element = elementTypeOf(Ctx, Mapping);
  const auto Unit = Ctx.Program.unitAt(At->ReturnAddress);
  return Element && Element->Kind == TypeKind::Pointer && Unit &&
         Unit->Producer.find("clang version 19.") != std::string::npos;
}

} // namespace

void describeSkippedUpdates(DiagnosticBuilder &Out, const Allocation &Mapping,
                            const CopyState &State, AddressRange Host,
                            bool ToDevice) {
  for (const SkippedUpdate &Update : State.Skipped) {
    if (!Update.Host.overlaps(Host))
      continue;
    if (Update.IsDropped)
      blameCompiler(Out, Mapping, Update.At, ToDevice);
    else if (Update.ToDevice == ToDevice)
      blameIfClause(Out, Update);
  }
}

void describeDroppedCopy(DiagnosticBuilder &Out, const Allocation &Mapping,
                         const Site *At, bool ToDevice) {
  if (dropsCopies(Out.Ctx, Mapping, At, ToDevice))
    blameCompiler(Out, Mapping, At, ToDevice);
}

void describeOverwritingCopy(DiagnosticBuilder &Out, const HostRead &Lost,
                             const Allocation &Mapping) {
  Out.detail("The kernel launched {} wrote a newer value to {}.",
             Out.at("launched", Lost.Cause), Out.allocation(Mapping));
  Out.detail("The copy {} replaced that with the host's old value.",
             Out.at("transferred", Lost.OverwrittenAt));
}

} // namespace ompxray
