#include "offline/analysis/SourcePoint.h"

#include "source/Tokens.h"

namespace ompxray {

std::optional<SourcePoint>
SourcePoint::of(std::shared_ptr<const OutlinedFile> File, const Place &Where) {
  const SourceFile &Source = File->Source;
  const Span Line = Source.line(Where.Line);
  const std::size_t At = std::min(
      Line.End, Line.Begin + (Where.Column && !Source.IsFortran
                                  ? Where.Column - 1
                                  : Source.indentationOf(Where.Line).size()));
  const FunctionOutline *Innermost = nullptr;
  for (const FunctionOutline &Next : File->Unit->Functions)
    if (Next.Body.Where.contains(At) && Next.Path == Source.Path &&
        (!Innermost || Next.Body.Where.size() < Innermost->Body.Where.size()))
      Innermost = &Next;
  if (!Innermost)
    return std::nullopt;
  return SourcePoint{std::move(File), Innermost, At, Where.File};
}

std::vector<const Statement *> SourcePoint::statements() const {
  std::vector<const Statement *> Chain{&Function->Body};
  for (;;) {
    const auto &Parts = Chain.back()->Parts;
    const auto Inner =
        std::ranges::find_if(Parts, [this](const Statement &Part) {
          return Part.Where.contains(At);
        });
    if (Inner == Parts.end())
      return Chain;
    Chain.push_back(&*Inner);
  }
}

const FunctionOutline::Local *SourcePoint::local(std::string_view Given) const {
  const std::string Wanted = normalized(Given, isFortran());
  const FunctionOutline::Local *Innermost = nullptr;
  for (const FunctionOutline::Local &Next : Function->Locals)
    if (Next.Name == Wanted && Next.Scope.contains(At))
      Innermost = &Next;
  return Innermost;
}

std::vector<SourceDirective> SourcePoint::directives() const {
  std::vector<SourceDirective> Found;
  Function->Body.forEach([&](const Statement &Step) {
    if (Step.isTarget())
      Found.push_back({at(Step.Omp.Where.Begin), &Step});
  });
  return Found;
}

std::vector<SourceDirective> SourcePoint::directivesOfFile() const {
  std::vector<SourceDirective> Found;
  for (const FunctionOutline &Next : unit().Functions)
    if (Next.Path == Function->Path)
      std::ranges::move(in(Next, 0).directives(), std::back_inserter(Found));
  return Found;
}

std::vector<std::pair<SourcePoint, const Call *>> SourcePoint::calls() const {
  std::vector<std::pair<SourcePoint, const Call *>> Found;
  for (const auto &[Caller, Made] : unit().callsOf(*Function))
    if (Caller.In->Path == Function->Path &&
        Made->Arguments.size() == Function->ParameterCount)
      Found.emplace_back(in(*Caller.In, Caller.Step->Where.Begin), Made);
  return Found;
}

bool SourcePoint::seesAllCalls() const {
  return !Function->HasOtherCallers &&
         calls().size() == unit().callsOf(*Function).size();
}

SourceStack withTop(const SourcePoint &Top, Frames Others) {
  SourceStack Stack{Top};
  Stack.insert(Stack.end(), Others.begin() + !Others.empty(), Others.end());
  return Stack;
}

std::vector<std::pair<SourcePoint, const Call *>>
callsIn(const SourcePoint &Caller, std::string_view Name) {
  std::vector<std::pair<SourcePoint, const Call *>> Found;
  Caller.Function->Body.forEach([&](const Statement &Step) {
    for (const Call &Made : Step.Calls)
      if (Made.Name == Name)
        Found.emplace_back(Caller.at(Step.Where.Begin), &Made);
  });
  return Found;
}

const ArrayUse *SourceDirective::arrayUse(std::string_view Path) const {
  const auto Found =
      std::ranges::find(Step->Arrays, normalized(Path), &ArrayUse::Name);
  return Found == Step->Arrays.end() ? nullptr : &*Found;
}

} // namespace ompxray
