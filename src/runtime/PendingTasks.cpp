#include "runtime/PendingTasks.h"

#include "checks/Lifetime.h"
#include "model/HostHeap.h"
#include "runtime/Activity.h"
#include "runtime/State.h"
#include "support/Hash.h"
#include "symbols/CallStack.h"

#include <algorithm>

namespace ompxray {
namespace {

/// A heap object or a stack frame.
struct Storage {
  AddressRange Range;
  std::optional<StackFrame> Frame;
  const Site *FreedAt = nullptr;
};

struct Task {
  std::uint64_t Size = 0;
  std::vector<Storage> Uses;
};

/// Non-zero spares every blocking construct the lock.
std::atomic<std::size_t> Waiting = 0;

Guarded<std::map<Address, Task>> &tasks() {
  static auto *const All = new Guarded<std::map<Address, Task>>;
  return *All;
}

std::optional<Storage> storageAt(Address Word, AddressRange Stack) {
  if (Stack.contains(Word)) {
    const auto Frame = frameHolding(Word);
    return Frame ? std::optional(Storage{Frame->Range, Frame}) : std::nullopt;
  }
  const auto Object = TheHostHeap.startingAt(Word);
  if (!Object)
    return std::nullopt;
  TheHostHeap.watch(Word);
  return Storage{Object->Range};
}

} // namespace

// The layout of a task is the compiler's secret, so every word is tried. A
// stray match costs nothing: only the construct's real sections are judged.
void taskCreated(AddressRange Record) {
  const AddressRange Stack = registerThisThread();
  Task New{Record.Size, {}};
  for (const Address Word : std::span(pointerTo<const Address>(Record.Begin),
                                      Record.Size / sizeof(Address))) {
    const auto Covers = [Word](const Storage &Used) {
      return Used.Range.contains(Word);
    };
    if (couldBeAddress(Word) && std::ranges::none_of(New.Uses, Covers))
      if (const auto Used = storageAt(Word, Stack))
        New.Uses.push_back(*Used);
  }
  const auto All = tasks().lock();
  // A task that never reached the device has left its record here.
  auto Stale = All->lower_bound(Record.Begin);
  if (Stale != All->begin() &&
      Record.Begin - std::prev(Stale)->first < std::prev(Stale)->second.Size)
    --Stale;
  All->erase(Stale, All->lower_bound(Record.end()));
  All->emplace(Record.Begin, std::move(New));
  Waiting = All->size();
}

bool isAwaitedByTask(AddressRange Object) {
  return Waiting &&
         std::ranges::any_of(*tasks().lock(), [Object](const auto &Entry) {
           return std::ranges::count(Entry.second.Uses, Object,
                                     &Storage::Range) != 0;
         });
}

void freedUnderTasks(AddressRange Object, const Site &Where) {
  const auto All = tasks().lock();
  for (auto &[Begin, Pending] : *All)
    for (Storage &Used : Pending.Uses)
      if (Used.Range == Object && !Used.FreedAt)
        Used.FreedAt = &Where;
}

std::vector<LazyFinding> taskStarting(Address Arrays,
                                      const DirectiveItems &Directive) {
  if (!Waiting)
    return {};
  const auto All = tasks().lock();
  auto Found = All->upper_bound(Arrays);
  if (Found == All->begin() || Arrays - (--Found)->first >= Found->second.Size)
    return {};
  const bool Exits = Directive.Where->Kind == Operation::Exit;
  std::vector<LazyFinding> Findings;
  for (const Storage &Used : Found->second.Uses) {
    if (!Used.FreedAt && !(Used.Frame && Used.Frame->hasReturned({}, 0)))
      continue;
    for (const MapItem &Item : Directive.All)
      if (Item.Section.Size && !Item.IsCompilerAdded &&
          (!Exits || Item.CopiesBack) &&
          Used.Range.contains(Item.Section.Begin))
        Findings.push_back({hashOf(Directive.Where, Item.Ordinal, Used.FreedAt),
                            [&, FreedAt = Used.FreedAt] {
                              return explainDeadData(state().Ctx, Directive,
                                                     Item, FreedAt, true);
                            },
                            {Item.Section}});
  }
  All->erase(Found);
  Waiting = All->size();
  return Findings;
}

void forgetTaskFrames(AddressRange Stack) {
  const auto All = tasks().lock();
  for (auto &[Begin, Pending] : *All)
    for (Storage &Used : Pending.Uses)
      if (Used.Frame && Stack.contains(Used.Range.Begin))
        Used.Frame->Range = {};
}

} // namespace ompxray
