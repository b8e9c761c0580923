#include "symbols/StackVariables.h"

#include "support/platform/Processor.h"

namespace ompxray {
namespace {

/// Empty unless the expression is a single operation, or one plus a constant,
/// which becomes its operand.
std::optional<Dwarf_Op> operationOf(Dwarf_Die Die, unsigned Attribute,
                                    Address Code) {
  Dwarf_Attribute Value;
  Dwarf_Op *Operations = nullptr;
  std::size_t Count = 0;
  if (dwarf_getlocation_addr(dwarf_attr(&Die, Attribute, &Value), Code,
                             &Operations, &Count, 1) != 1)
    return std::nullopt;
  if (Count == 3 && Operations[1].atom == DW_OP_consts &&
      Operations[2].atom == DW_OP_plus)
    return Dwarf_Op{Operations[0].atom,
                    Operations[0].number + Operations[1].number};
  return Count == 1 ? std::optional(*Operations) : std::nullopt;
}

/// Knows the frame and stack pointers; 0 for anything else.
Address evaluate(std::optional<Dwarf_Op> Operation, const StackFrame &Frame,
                 Address FrameBase) {
  switch (Operation ? Operation->atom : 0) {
  case DW_OP_call_frame_cfa:
    return Frame.Range.end() + Operation->number;
  case DW_OP_reg0 + FramePointerRegister:
    return FrameBase ? 0 : Frame.FramePointer;
  case DW_OP_reg0 + StackPointerRegister:
    return FrameBase ? 0 : Frame.Range.Begin;
  case DW_OP_breg0 + FramePointerRegister:
    return Frame.FramePointer + Operation->number;
  case DW_OP_breg0 + StackPointerRegister:
    return Frame.Range.Begin + Operation->number;
  case DW_OP_fbreg:
    return FrameBase + Operation->number;
  default:
    return 0;
  }
}

} // namespace

std::optional<AddressRange> stackVariableAt(const Scopes &Around,
                                            TypeReader &Types, Address Code,
                                            const StackFrame &Frame,
                                            Address Inside) {
  const Address FrameBase =
      Around.empty()
          ? 0
          : evaluate(operationOf(Around[0], DW_AT_frame_base, Code), Frame, 0);
  std::optional<AddressRange> Largest;
  for (const Dwarf_Die Scope : Around)
    for (const Dwarf_Die Child : childrenOf(Scope)) {
      if (!FrameBase || tagOf(Child) != DW_TAG_variable)
        continue;
      const Address Begin =
          evaluate(operationOf(Child, DW_AT_location, Code), Frame, FrameBase);
      if (!Frame.Range.contains(Begin) || Begin > Inside)
        continue;
      const Type &Of = *Types.declarationOf(Child).Of;
      const AddressRange Range{Begin, Of.Size};
      if (Range.contains(Inside) && !Of.IsDescriptor &&
          Range.Size > Largest.value_or(AddressRange{}).Size)
        Largest = Range;
    }
  return Largest;
}

} // namespace ompxray
