#include "offline/port/DirectiveWriter.h"

#include "source/Suffixes.h"

#include <fmt/ranges.h>

namespace ompxray::port {
namespace {

const Transfer *exitFor(const Lifetime &During, const Transfer &Entry) {
  for (const Transfer &Copy : During.Transfers)
    if (Copy.What == Transfer::Kind::Exit &&
        Copy.Named.Text == Entry.Named.Text &&
        Copy.Named.Objects == Entry.Named.Objects)
      return &Copy;
  return nullptr;
}

std::string mapTypeOf(const Lifetime &During, const Transfer &Entry) {
  const bool Returns = exitFor(During, Entry)->IsNeeded;
  return Entry.IsNeeded ? (Returns ? "tofrom" : "to")
                        : (Returns ? "from" : "alloc");
}

bool hasDeferredKernels(const Lifetime &During) {
  return std::ranges::any_of(During.Own, [&During](const Array *Data) {
    return std::ranges::any_of(Data->OnDevice, [&During](const Access *Use) {
      return During.holds(Use->At) && Use->By->Kernel->Of->Omp.has("nowait");
    });
  });
}

} // namespace

DirectiveWriter::DirectiveWriter(const WholeProgram &Program,
                                 const Spots &Places,
                                 std::span<Lifetime *const> All)
    : Text(Program, Places) {
  for (const Lifetime *During : All)
    if (During->Last && !During->isClause() && !canBeRegion(*During))
      Unstructured.emplace(*During->First, *During->Last);
}

void DirectiveWriter::ItemLists::add(const std::string &Type,
                                     const std::string &Named) {
  if (!std::ranges::count(All, std::pair(Type, Named)))
    All.emplace_back(Type, Named);
}

std::string DirectiveWriter::ItemLists::clauses(const char *Form) const {
  std::string Text;
  for (const char *Type : {"to", "tofrom", "from", "alloc", "release"}) {
    std::vector<std::string_view> Some;
    for (const auto &[Own, Named] : All)
      if (Own == Type)
        Some.push_back(Named);
    if (!Some.empty())
      Text += fmt::format(fmt::runtime(Form), Type, fmt::join(Some, ", "));
  }
  return Text;
}

bool DirectiveWriter::addClauses(const Lifetime &During) {
  const Step &Kernel = *During.First;
  const Directive &Omp = Kernel.Of->Omp;
  bool Changes = false;
  const auto ChangeOf = [&]() -> KernelChange & {
    Changes = true;
    return Kernels.try_emplace(Written(Kernel), &Kernel).first->second;
  };
  for (const Transfer &Entry : During.Transfers) {
    if (Entry.What != Transfer::Kind::Enter)
      continue;
    const std::string Type = mapTypeOf(During, Entry);
    const auto Data = std::ranges::find_if(During.Own, [&](const Array *Next) {
      return Entry.Named.leadsTo(*Next->Of);
    });
    const bool IsOwn = Data != During.Own.end();
    const bool IsListed = !Omp.itemsOn(Entry.Named.Base).empty() ||
                          (IsOwn && !within((*Data)->Maps, Kernel).empty());
    // A reduction copies its items both ways.
    const bool IsReduced =
        std::ranges::any_of(Omp.Clauses, [&](const Clause &In) {
          return In.Name == "reduction" &&
                 std::ranges::any_of(In.Items, [&](const WrittenItem &Next) {
                   return Next.parts().Base == Entry.Named.Base;
                 });
        });
    if (const auto Old = Omp.itemOn(Entry.Named.Base);
        Old && IsOwn && !Old->In.IsOpaque && Old->In.Modifiers.size() < 2 &&
        Omp.mapTypeOf(Old->In) == "tofrom" && Type != "tofrom" && !IsReduced)
      ChangeOf().Retyped[Old->Item.Where.Begin] = Type;
    else if (!IsListed && !IsReduced &&
             !(IsOwn && (*Data)->IsImplicit && !(*Data)->IsHolder &&
               Type == "tofrom"))
      ChangeOf().Added.add(Type, Entry.Named.Text);
  }
  return Changes;
}

bool DirectiveWriter::canBeRegion(const Lifetime &During) const {
  const Step *First = During.First, *Last = During.Last;
  if (!Last || hasDeferredKernels(During) ||
      Unstructured.contains({Written(*First), Written(*Last)}))
    return false;
  for (const Transfer &Entry : During.Transfers)
    if (Entry.What == Transfer::Kind::Enter && !exitFor(During, Entry))
      return false;
  // No exception may leave a region, and no jump.
  for (const Step *Outer = First->Parent; Outer; Outer = Outer->Parent)
    if (Outer->Catches)
      return false;
  for (const auto &Part : First->Parent->Parts)
    if (First->Begin <= Part->Begin && Part->End <= Last->End &&
        Part->Of->any([](const Statement &Inner) {
          return Inner.What == Statement::Kind::Return ||
                 Inner.What == Statement::Kind::Goto || !Inner.Jumps.empty();
        }))
      return false;
  if (!isFortranFile(First->In->Function->Path))
    return First == Last && First->Of->What != Statement::Kind::Plain;
  // Regions must nest.
  const Written Begin(*First), End(*Last);
  return std::ranges::none_of(Regions, [&](const auto &Other) {
    const auto &[From, To] = Other.first;
    return From.Path == Begin.Path &&
           ((From.Begin < Begin.Begin && Begin.Begin < To.End &&
             To.End < End.End) ||
            (Begin.Begin < From.Begin && From.Begin < End.End &&
             End.End < To.End));
  });
}

bool DirectiveWriter::add(const Lifetime &During) {
  if (During.isClause())
    return addClauses(During);
  const bool IsRegion = canBeRegion(During);
  bool HasEdits = false;
  for (const Transfer &Copy : During.Transfers) {
    if (Copy.isUpdate() && !Copy.IsNeeded)
      continue;
    HasEdits = true;
    const bool Sends =
        Copy.What == Transfer::Kind::Enter || Copy.What == Transfer::Kind::Send;
    if (Copy.isUpdate() || !IsRegion) {
      Planned &Own =
          Alone.try_emplace({Copy.Where.written(), Copy.What}, Copy.Where)
              .first->second;
      Own.Items.add(Copy.IsNeeded ? (Sends ? "to" : "from")
                                  : (Sends ? "alloc" : "release"),
                    Copy.Named.Text);
      Own.Waits |=
          Copy.What == Transfer::Kind::Exit && hasDeferredKernels(During);
    } else if (Sends) {
      Regions
          .try_emplace({Written(*During.First), Written(*During.Last)},
                       Planned{.Where = Copy.Where, .Last = During.Last})
          .first->second.Items.add(mapTypeOf(During, Copy), Copy.Named.Text);
    }
  }
  return HasEdits;
}

void DirectiveWriter::write(const KernelChange &Change) {
  const Directive &Omp = Change.Kernel->Of->Omp;
  for (const Clause &Old : Omp.Clauses) {
    ItemLists New;
    bool Changes = false;
    for (const WrittenItem &Next : Old.Items) {
      const auto Found = Change.Retyped.find(Next.Where.Begin);
      Changes |= Found != Change.Retyped.end();
      New.add(Found == Change.Retyped.end() ? "tofrom" : Found->second,
              Next.Text);
    }
    if (Changes)
      Text.replace(*Change.Kernel, Old.Where,
                   New.clauses(" map({}: {})").substr(1));
  }
  if (!Change.Added.All.empty())
    Text.replace(*Change.Kernel, {Omp.Where.End, Omp.Where.End},
                 Change.Added.clauses(" map({}: {})"));
}

Patch DirectiveWriter::finish() {
  // What is around more comes first before a statement, and last after one.
  constexpr int Scale = 1 << 26;
  for (const auto &[Key, Own] : Alone) {
    const Transfer::Kind What = Key.second;
    const int Rank = Transfer{What, Own.Where}.rank() * Scale;
    if (Own.Waits)
      Text.insert(Own.Where, Rank, "taskwait");
    Text.insert(Own.Where, Rank,
                What == Transfer::Kind::Enter
                    ? "target enter data" + Own.Items.clauses(" map({}: {})")
                : What == Transfer::Kind::Exit
                    ? "target exit data" + Own.Items.clauses(" map({}: {})")
                    : "target update" + Own.Items.clauses(" {}({})"));
  }
  for (const auto &[Key, Own] : Regions) {
    const int Size = static_cast<int>(Key.second.End - Key.first.Begin);
    Text.insert(Own.Where, 3 * Scale - Size,
                "target data" + Own.Items.clauses(" map({}: {})"));
    if (isFortranFile(Key.first.Path))
      Text.insert({Own.Last, true}, Size, "end target data");
  }
  for (const auto &[Key, Change] : Kernels)
    write(Change);
  Directives = Alone.size() + Regions.size() + Kernels.size();
  return Text.finish();
}

} // namespace ompxray::port
