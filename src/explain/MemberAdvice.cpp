// Words the finding for a pointer inside an object. Each shape has its own fix.
#include "explain/PointerAdvice.h"

#include "explain/ClauseAdvice.h"
#include "explain/Vocabulary.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string titleOf(const Launch &L, const BadPointer &Pointer) {
  const Member &In = *Pointer.Inside;
  if (In.Shape == SlotShape::Guess)
    return "guess: " + titleFor(L, Pointer.Facts);
  if (!Pointer.Facts.isHostAddress())
    return titleFor(L, Pointer.Facts);
  if (In.Shape == SlotShape::Container)
    return Pointer.Facts.Kind == PointerKind::Mapped
               ? "a container still points to its host elements"
               : "the elements of a container are not mapped";
  if (In.Shape == SlotShape::Vtable)
    return "an object has the host's vtable";
  return titleFor(L, Pointer.Facts);
}

std::string subjectOf(Describer &Words, const BadPointer &Pointer) {
  const Member &In = *Pointer.Inside;
  const Address Value = Pointer.Facts.Value;
  const std::string Typed = In.Spelling.empty() ? "" : " (" + In.Spelling + ")";
  std::string Text;
  if (In.Shape == SlotShape::Container)
    Text = fmt::format("{}{}, whose elements are at {:#x}", In.Path.Text, Typed,
                       Value);
  else if (In.Shape == SlotShape::Vtable)
    Text = fmt::format("the vtable pointer of {} = {:#x}", In.Path.Text, Value);
  else if (In.Shape == SlotShape::Descriptor)
    Text = fmt::format("{}, an array component whose data is at {:#x}",
                       In.Path.Text, Value);
  else
    Text = fmt::format("{} = {:#x}{}", In.Path.Text, Value, Typed);
  if (Pointer.Others)
    Text += fmt::format(", and {} likewise",
                        countOf(Pointer.Others, "more", "more"));
  if (In.Closure && In.Closure->Declared == Place{})
    return Text + ", captured by a lambda";
  if (In.Closure)
    return Text + ", captured by the lambda " +
           Words.at("captured", In.Closure->Declared);
  if (!In.Holder)
    return Text + ", in a private copy";
  return Text + (In.Holder->isBlock() ? ", in " : ", in the device copy of ") +
         Words.allocation(*In.Holder);
}

std::string outcomeOf(const BadPointer &Pointer) {
  const Member &In = *Pointer.Inside;
  std::string Effect = fmt::format("{} if {} uses it.",
                                   Pointer.Facts.Kind == PointerKind::Freed
                                       ? "Memory is misread or corrupted"
                                   : Pointer.Facts.On.IsCpu ? "A GPU faults"
                                                            : "The GPU faults",
                                   In.InGlobal ? "any kernel" : "the kernel");
  if (In.Shape == SlotShape::Guess)
    return "There is no type information here, so this word only looks like a "
           "pointer. " +
           Effect;
  if (In.Shape == SlotShape::Vtable)
    return "A virtual call on the device jumps to host code, and a GPU faults.";
  if (!Pointer.Facts.isHostAddress())
    return Effect;
  if (In.Shape == SlotShape::Capture)
    return "Only the captures of the outermost lambda are translated. " +
           Effect;
  if (!In.Holder || In.Closure)
    return "Pointers inside a captured or private object are not translated. " +
           Effect;
  if (Pointer.Facts.Kind == PointerKind::Mapped)
    return "The data is on the device, but this pointer was not attached to "
           "it. " +
           Effect;
  return "Copying an object does not copy what it points to. " + Effect;
}

/// How to get the device address of what the pointer points to. The name in its
/// clause holds only in the function that maps it.
std::string mappedPointerFor(Describer &Words, const Launch &L,
                             const PointerFacts &Facts) {
  if (!Facts.Alloc || !Facts.Alloc->Name || !Facts.Alloc->CreatedAt)
    return "a device address (map the data, then use omp_get_mapped_ptr)";
  const Place Mapped = Words.Ctx.Program.locate(*Facts.Alloc->CreatedAt);
  const std::string &Name = Facts.Alloc->Name->Parts.Base;
  return std::ranges::count(callChainOf(Words.Ctx, *L.Where), Mapped.Function,
                            &Place::Function)
             ? Vocabulary(L.Where).mappedPointer(Name)
             : "the device address that omp_get_mapped_ptr gives for it";
}

std::string mapClauseFix(Describer &Words, const Launch &L,
                         const BadPointer &Pointer) {
  const Member &In = *Pointer.Inside;
  const bool Fortran =
      In.Shape == SlotShape::Descriptor || (In.Of && In.Of->IsFortran);
  if (Fortran)
    return fmt::format("map the component too, after its parent{}",
                       In.Of ? ": map(" + In.Path.Text + ")" : "");
  if (In.Of && In.Of->Kind == TypeKind::Reference)
    return fmt::format("map {} as well; it is a reference, so it takes no "
                       "section",
                       In.Path.Text);
  if (std::string Clause = newClauseFor(Words, L, Pointer); !Clause.empty())
    return Clause;
  const std::string Whole = dataOfPointer(Words, L, Pointer, In.Path.Text);
  if (In.Shape == SlotShape::Element)
    return fmt::format("after the table, map each element's data in a loop, "
                       "starting with {}",
                       Whole);
  const bool HasMapper = In.Holder && In.Holder->From == Origin::Mapper;
  if (Pointer.Facts.Kind != PointerKind::Mapped)
    return HasMapper
               ? fmt::format("add a section of {} to the map clause of the "
                             "type's mapper, for {}",
                             In.Name, Whole)
               : fmt::format(
                     "map {} as well, which attaches the pointer{}", Whole,
                     In.InGlobal ? "" : ", or declare a mapper that does");
  const Allocation &Data = *Pointer.Facts.Alloc;
  const Site *Copy = In.Holder->Past.last(MappingEventKind::CopiedIn);
  if (Pointer.isDetachedBy(L))
    return remedy::KeepAttached::Cause +
           (Pointer.argumentIn(L).Name
                ? "write " +
                      mapClause(false, false,
                                Pointer.argumentIn(L).Name->Name) +
                      " here"
                : "map the struct with alloc here");
  if (Copy && Copy != In.Holder->CreatedAt && Data.Name &&
      Data.Name->Parts.HasMember)
    return fmt::format("the copy {} has overwritten the attached pointer; copy "
                       "only the other members there",
                       Words.at("transferred", Copy));
  // LLVM 22 attaches only when the pointer or its data is newly mapped.
  return fmt::format("map the struct first, and then the data through {}, in "
                     "place of the mapping {}; that attaches the pointer",
                     In.Path.Text, Words.at("mapped", Data.CreatedAt));
}

std::string fixOf(Describer &Words, const Launch &L,
                  const BadPointer &Pointer) {
  const Member &In = *Pointer.Inside;
  const std::string Mapped = mappedPointerFor(Words, L, Pointer.Facts);
  if (const auto View =
          CheckContext::kernelLabel().empty() || !Pointer.Facts.isHostAddress()
              ? std::nullopt
              : Words.Ctx.Names.around(Pointer.Facts.Value))
    return fmt::format("\"{}\" is a View in host memory, such as a mirror: use "
                       "the device's View here, and deep_copy between the two",
                       View->Name->Name);
  if (In.Shape == SlotShape::Guess)
    return "if it is a pointer, map its data as a member, or store " + Mapped;
  if (In.Shape == SlotShape::Vtable)
    return "construct the object inside a target region, or make no virtual "
           "call on it";
  if (Pointer.Facts.Kind == PointerKind::HostCode)
    return Pointer.Facts.On.TranslatesIndirectCalls
               ? "declare the function `indirect`, or take its address inside "
                 "a target region"
               : "take the function's address inside a target region; "
                 "`indirect` has no effect before LLVM 23";
  if (In.Shape == SlotShape::Container)
    return "take a plain pointer to the elements, map that with its length, "
           "and use it in the kernel";
  if (In.Shape == SlotShape::Capture && In.Name == "this")
    return "capture *this, or copy the members into locals and capture those";
  if (In.Shape == SlotShape::Capture && In.Of->Kind == TypeKind::Reference)
    return fmt::format("capture {} by value", In.Name);
  if (In.Shape == SlotShape::Capture)
    return fmt::format("capture {} in the inner lambda", Mapped);
  if (In.Closure || !In.Holder)
    return fmt::format("build the object from {}, or {} the pointer itself",
                       Mapped, In.Closure ? "capture" : "use");
  if (In.Holder->isBlock())
    return "store a device address in the object before copying it: " + Mapped;
  return mapClauseFix(Words, L, Pointer);
}

} // namespace

std::string titleFor(const Launch &L, const PointerFacts &Facts) {
  const char *Subject =
      L.isKernel() ? "kernel receives" : "kernel would receive";
  if (Facts.Kind == PointerKind::Freed)
    return fmt::format("{} freed device memory", Subject);
  if (Facts.Kind == PointerKind::OtherDevice)
    return fmt::format("{} data of another device", Subject);
  return fmt::format("{} {} pointer", Subject,
                     Facts.isHostAddress() ? "a host" : "an invalid");
}

Advice adviseOnMember(Describer &Words, const Launch &L,
                      const BadPointer &Pointer) {
  return {titleOf(L, Pointer), subjectOf(Words, Pointer), outcomeOf(Pointer),
          fixOf(Words, L, Pointer)};
}

} // namespace ompxray
