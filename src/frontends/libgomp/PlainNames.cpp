#include "frontends/libgomp/PlainNames.h"

#include "GccHooks.h"
#include "frontends/libgomp/Plugin.h"
#include "model/HostHeap.h"
#include "runtime/State.h"
#include "source/SourceFile.h"
#include "source/Tokens.h"
#include "support/Demangle.h"
#include "support/SafeRead.h"
#include "support/Text.h"

namespace ompxray::gomp {
namespace {

/// A variable, a member of one, or a member of the struct that one points to.
struct NamedObject {
  std::string Path;
  /// At is 0 for a pointer in a register.
  Address At;
  const Type *Of;
  /// Of a pointer or a descriptor.
  Address Pointee = 0;
};

class ObjectsInScope {
public:
  ObjectsInScope(Address Caller, bool IsFortran) : IsFortran(IsFortran) {
    constexpr int MaxDepth = 3;
    for (const auto &[Declared, At, Value] :
         state().Program.liveVariablesAt(Caller))
      add({Declared.Name, At, Declared.Of, Value}, MaxDepth);
  }

  /// Slot is where the pointer to the section lies, or 0 if that is not known.
  /// Empty if nothing fits.
  std::string nameOf(AddressRange Section, Address Slot) const;

  /// The pointer variable whose value lies there; null if there is none.
  const NamedObject *pointerCopiedTo(Address Copy) const {
    return find([Copy](const NamedObject &Next) {
      return Next.Of->Kind == TypeKind::Pointer &&
             (Next.At == Copy ||
              (Next.Pointee &&
               Next.Pointee == *pointerTo<const Address>(Copy)));
    });
  }

private:
  void add(NamedObject New, int DepthLeft);
  void addMembers(const std::string &Start, Address At, const Type &Of,
                  int DepthLeft);
  /// The one with the shortest path.
  const NamedObject *find(const auto &Test) const {
    const NamedObject *Best = nullptr;
    for (const NamedObject &Next : All)
      if (Test(Next) && (!Best || levelsOf(Next) < levelsOf(*Best)))
        Best = &Next;
    return Best;
  }
  static std::ptrdiff_t levelsOf(const NamedObject &Named) {
    return std::ranges::count_if(Named.Path, [](char Sign) {
      return Sign == '.' || Sign == '>' || Sign == '%';
    });
  }

  const bool IsFortran;
  std::vector<NamedObject> All;
};

void ObjectsInScope::addMembers(const std::string &Start, Address At,
                                const Type &Of, int DepthLeft) {
  for (const Field &Member : Of.Fields)
    if (Of.Kind == TypeKind::Record && DepthLeft && At && !Member.Name.empty())
      add({Start + Member.Name, At + Member.Offset, Member.Of}, DepthLeft - 1);
}

void ObjectsInScope::add(NamedObject New, int DepthLeft) {
  if (!New.Of->isPointer()) {
    addMembers(New.Path + (IsFortran ? "%" : "."), New.At, *New.Of, DepthLeft);
    New.Pointee = 0;
  } else if (New.At &&
             !safeRead(New.At, as_writable_bytes(std::span(&New.Pointee, 1)))) {
    return;
  } else if (const Type &Pointee = state().Program.pointeeOf(*New.Of);
             New.Of->Kind == TypeKind::Reference) {
    return add({New.Path, New.Pointee, &Pointee}, DepthLeft);
  } else if (!New.Of->IsDescriptor) {
    addMembers(New.Path == "this" ? "" : New.Path + (IsFortran ? "%" : "->"),
               New.Pointee, Pointee, std::min(DepthLeft, 2));
  }
  All.push_back(std::move(New));
}

std::string ObjectsInScope::nameOf(AddressRange Section, Address Slot) const {
  const auto AsSection = [&](const NamedObject &Named) {
    return IsFortran || !Section.Size ? Named.Path : Named.Path + "[:]";
  };
  if (const auto *Pointer = find([Slot](const NamedObject &Next) {
        return Slot && Next.At == Slot && Next.Of->isPointer();
      }))
    return AsSection(*Pointer);
  if (const auto *Whole = find([Section](const NamedObject &Next) {
        return Next.At == Section.Begin && !Next.Of->IsDescriptor &&
               Next.Of->Size == Section.Size && Section.Size;
      }))
    return Whole->Path;
  if (const auto *Start = find([Section](const NamedObject &Next) {
        return Next.Of->Kind == TypeKind::Array
                   ? Next.At == Section.Begin ||
                         AddressRange{Next.At, Next.Of->Size}.contains(
                             Section.Begin)
                   : Next.Pointee == Section.Begin;
      }))
    return AsSection(*Start);
  const auto Block = TheHostHeap.containing(Section.Begin);
  if (const auto *Earlier = find([&](const NamedObject &Next) {
        return Block && Next.Pointee == Block->Range.Begin;
      }))
    return AsSection(*Earlier);
  // Another unit has the debug information of its globals.
  for (const Address Inside : {Slot, Section.Begin})
    if (const auto Global = state().Program.symbolAt(Inside);
        Global && Global->Range.Begin == Inside)
      return withoutModule(demangle(Global->LinkerName));
  return "";
}

/// GCC passes OpenACC's pointer with no clause as a copyin of its value. The
/// CPU device must look it up, as other compilers' runtimes do, or the kernel
/// would work on the host's data. On a GPU, the program does what it would do
/// without us.
bool mayBePointerWithNoClause(const MapArrays &Arrays, std::size_t Index,
                              const Site &Where) {
  return Where.Kind == Operation::Launch && !Where.IsFortran && offersCpu() &&
         state().SpeaksOpenAcc && Arrays.Sizes[Index] == sizeof(Address) &&
         ((Arrays.Kinds[Index] & 0xff) | CopiesFrom) == (CopiesTo | CopiesFrom);
}

/// The list items of the data directive that starts on that line.
std::vector<std::string> itemsWrittenAt(const Place &Where, bool IsFortran) {
  constexpr unsigned MaxLines = 16;
  const std::string Lines = sourceLinesFrom(Where, MaxLines);
  std::string Text;
  for (const std::string_view Line : split(Lines, '\n')) {
    const std::string_view Code =
        Line.substr(0, Line.find_last_not_of(" \r") + 1);
    Text += IsFortran ? lowercase(Code.substr(Code.find('$') + 1))
                      : std::string(Code);
    if (!Text.ends_with(IsFortran ? '&' : '\\'))
      break;
    Text.back() = ' ';
  }
  const Tokens Words = tokensOf(Text, IsFortran);
  const bool IsWhole =
      std::ranges::count(Words, "data") || std::ranges::count(Words, "update");
  std::vector<std::string> Items;
  for (std::size_t Next = 1; IsWhole && Next < Words.size(); ++Next)
    for (const bool IsList = Words[Next] == "(" && Words[Next - 1] != "if" &&
                             Words[Next - 1] != "async" &&
                             Words[Next - 1] != "wait";
         IsList && Next + 1 < Words.size() && Words[Next] != ")";) {
      const std::size_t First = Next + 1;
      Next = endOfOperand(Words, First, ",:");
      if (Next > First && Next < Words.size() && Words[Next] != ":")
        Items.push_back(normalized(
            textOf(TokenSpan(Words).subspan(First, Next - First)), IsFortran));
    }
  return Items;
}

/// The optimizer often drops a variable at the very call. If one item is left
/// over, and one of the source's, they are the same.
void nameLastItem(std::span<ItemDescription> Items, ItemDescription &Unnamed,
                  const Site &Where) {
  std::vector<std::string> Written =
      itemsWrittenAt(state().Program.locate(Where), Where.IsFortran);
  for (const ItemDescription &Known : Items)
    std::erase_if(Written, [&Known](const std::string &Item) {
      return Known.Name && partsOfItem(Item).Base == Known.Name->Parts.Base;
    });
  if (Written.size() != 1)
    return;
  const ListItem Parts = partsOfItem(Written[0]);
  Unnamed.Name = variableNamed(Parts.Base +
                               (Parts.Length && !Where.IsFortran ? "[:]" : ""));
}

} // namespace

std::vector<ItemDescription>
nameByAddress(const MapArrays &Arrays, const Site &Where, int DeviceNumber) {
  const ObjectsInScope Objects(Where.ReturnAddress, Where.IsFortran);
  const auto IsMapped = [DeviceNumber](Address Host) {
    return state().Tables.lock()->table(DeviceNumber).lookup({Host, 0}).Entry !=
           nullptr;
  };
  std::vector<std::size_t> Unnamed;
  const auto IsSlot = [&Arrays](std::size_t Index) {
    return Index < Arrays.Count &&
           std::ranges::count(
               std::array<unsigned, 6>{Pointer, PointerSet, AlwaysPointer,
                                       AttachPointer, DetachPointer,
                                       FinalDetach},
               Arrays.Kinds[Index] & 0xffU);
  };
  std::vector<ItemDescription> Items(Arrays.Count);
  for (std::size_t Index = 0; Index < Arrays.Count; ++Index) {
    const unsigned Kind = Arrays.Kinds[Index] & 0xff;
    const Address Begin = addressOf(Arrays.Begins[Index]);
    if (!Begin || IsSlot(Index) || Kind == FirstprivateWord || Kind == Struct ||
        Kind == UnorderedStruct)
      continue;
    if (mayBePointerWithNoClause(Arrays, Index, Where) && !IsMapped(Begin))
      if (const NamedObject *Pointer = Objects.pointerCopiedTo(Begin);
          Pointer || IsMapped(*pointerTo<const Address>(Begin))) {
        Items[Index] = {Pointer ? variableNamed(Pointer->Path) : nullptr,
                        {gcc::IsPrivateCopy, gcc::IsPointer, gcc::IsImplicit}};
        continue;
      }
    if (std::string Name = Objects.nameOf(
            {Begin, Arrays.Sizes[Index]},
            IsSlot(Index + 1) ? addressOf(Arrays.Begins[Index + 1]) : 0);
        !Name.empty())
      Items[Index].Name = variableNamed(std::move(Name));
    else
      Unnamed.push_back(Index);
  }
  // A launch also has items that no clause names.
  if (Unnamed.size() == 1 && Where.Kind != Operation::Launch)
    nameLastItem(Items, Items[Unnamed[0]], Where);
  return Items;
}

} // namespace ompxray::gomp
