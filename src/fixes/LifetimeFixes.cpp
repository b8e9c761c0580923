// Plans the exit directive for a mapping that outlives its host data.
#include "fixes/FixBuilder.h"
#include "fixes/Tokens.h"

namespace ompxray {
namespace {

void unmapAt(FixBuilder &Edits, const Allocation &Mapping, const Spot &In,
             FunctionOutline::Anchor Where) {
  const auto Exit = Mapping.HoldRefs
                        ? std::nullopt
                        : directiveFor(Edits, Mapping, In.at(Where.At),
                                       "target exit data map(delete: ");
  if (!Exit)
    return Edits.doubt(Obstacle::NoPlace);
  // One that is there already has to move, or lacks a reference.
  for (const auto &[At, Other] : In.directives())
    Edits.doubt(Obstacle::OtherDirective,
                !Other.itemsOn(Mapping.Name->Parts.Base).empty() &&
                    (Other.has("exit") || At.At > Where.At));
  Edits.insertDirective(In, Where, *Exit);
}

} // namespace

void plan(FixBuilder &Edits, const MappedDataFreed &Facts) {
  if (Facts.Deallocator == "realloc" || Facts.Mapping.From != Origin::Clause)
    return;
  for (const Spot &Frame : Edits.outlinedStack(Facts.Where.ReturnAddress))
    for (const Span &Statement :
         Frame.run() ? Frame.run()->Statements : std::vector<Span>{})
      if (const std::string Text = normalized(Frame.source().textOf(Statement),
                                              Frame.source().IsFortran);
          Frame.at(Statement.Begin).line() == Frame.line() &&
          (Text.starts_with("free(") || Text.starts_with("std::free(") ||
           Text.starts_with("delete") || Text.starts_with("deallocate(")))
        return unmapAt(Edits, Facts.Mapping, Frame, {Statement.Begin});
}

void plan(FixBuilder &Edits, const MappedLocalReturned &Facts) {
  const auto Maps = Edits.directiveAt(Facts.Mapping.CreatedAt);
  const FunctionOutline *Function = Maps ? Maps->At.Function : nullptr;
  if (!Function || Function->ReturnsEarly || Maps->IsFortran ||
      !Facts.Mapping.Name)
    return;
  // A parameter's array belongs to a caller.
  const auto Own =
      std::span(Function->Locals).subspan(Function->ParameterCount);
  if (!std::ranges::count(Own, Facts.Mapping.Name->Parts.Root,
                          &FunctionOutline::Local::Name) ||
      !(Facts.Mapping.Name->Parts.Base == Facts.Mapping.Name->Name ||
        std::ranges::any_of(Function->Allocations, [&](const auto &Array) {
          return Array.Name == Facts.Mapping.Name->Parts.Base;
        })))
    return;
  const SourceFile &File = Maps->At.source();
  const std::size_t Brace = Function->Body.End - 1;
  for (const FunctionOutline::Run &Run : Function->Runs)
    if (const std::string Rest =
            normalized(File.textOf({Run.Where.End, Brace}));
        !Run.IsCondition && (Rest.empty() || Rest == ";"))
      return unmapAt(Edits, Facts.Mapping, Maps->At, Run.Last);
  if (!std::ranges::count(tokensOf(File.textOf({Maps->At.At, Brace})),
                          "return"))
    unmapAt(Edits, Facts.Mapping, Maps->At, {Brace});
}

} // namespace ompxray
