#include "offline/fixes/SourcePoint.h"

#include "source/Tokens.h"

namespace ompxray {
namespace {

/// The smallest of All whose span has At.
template <class Part>
const Part *innermost(const std::vector<Part> &All, Span Part::*Where,
                      std::size_t At) {
  const Part *Best = nullptr;
  for (const Part &Next : All)
    if ((Next.*Where).contains(At) &&
        (!Best || (Next.*Where).size() < (Best->*Where).size()))
      Best = &Next;
  return Best;
}

} // namespace

std::optional<SourcePoint>
SourcePoint::of(std::shared_ptr<const OutlinedFile> File, const Place &Where) {
  const SourceFile &Source = File->Source;
  const Span Line = Source.line(Where.Line);
  const std::size_t At = std::min(
      Line.End, Line.Begin + (Where.Column && !Source.IsFortran
                                  ? Where.Column - 1
                                  : Source.indentationOf(Where.Line).size()));
  const FunctionOutline *Function =
      innermost(File->Functions, &FunctionOutline::Body, At);
  if (!Function)
    return std::nullopt;
  return SourcePoint{std::move(File), Function, At, Where.File};
}

const FunctionOutline::HostCode *SourcePoint::hostCode() const {
  return innermost(Function->HostCodes, &FunctionOutline::HostCode::Where, At);
}

std::vector<SourceDirective> SourcePoint::directives() const {
  std::vector<SourceDirective> Found;
  Found.reserve(Function->Regions.size());
  for (const FunctionOutline::Region &Next : Function->Regions)
    Found.push_back({at(Next.Omp.Where.Begin), &Next});
  return Found;
}

std::vector<std::pair<SourcePoint, const FunctionOutline::Call *>>
SourcePoint::calls() const {
  std::vector<std::pair<SourcePoint, const FunctionOutline::Call *>> Found;
  for (const FunctionOutline &Caller : File->Functions)
    for (const FunctionOutline::Call &Call : Caller.Calls)
      if (Call.Callee == Function->Name &&
          Call.Arguments.size() == Function->ParameterCount)
        Found.emplace_back(in(Caller, Call.At), &Call);
  return Found;
}

const FunctionOutline::ArrayUse *
SourceDirective::arrayUse(std::string_view Path) const {
  const auto Found = std::ranges::find(Region->Arrays, normalized(Path),
                                       &FunctionOutline::ArrayUse::Name);
  return Found == Region->Arrays.end() ? nullptr : &*Found;
}

} // namespace ompxray
