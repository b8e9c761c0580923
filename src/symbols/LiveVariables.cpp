#include "symbols/LiveVariables.h"

#include "support/SafeRead.h"
#include "support/platform/Processor.h"
#include "symbols/Unwind.h"

#include <map>
#include <ranges>

namespace ompxray {
namespace {

struct LiveFrame {
  Address ReturnAddress;
  /// By DWARF's numbers; those that a call preserves.
  std::map<unsigned, std::uint64_t> Registers;
  /// Where its caller's frame begins; 0 if it is not on the stack.
  Address End = 0;
};

LiveFrame frameOfCall(Address ReturnAddress) {
  LiveFrame Frame{ReturnAddress};
  forEachFrame([&Frame](_Unwind_Context *Next) {
    if (!Frame.Registers.empty()) {
      Frame.End = _Unwind_GetCFA(Next);
    } else if (_Unwind_GetIP(Next) == Frame.ReturnAddress) {
      for (const int Number : PreservedRegisters)
        Frame.Registers[Number] = _Unwind_GetGR(Next, Number);
      Frame.Registers[StackPointerRegister] = _Unwind_GetCFA(Next);
    }
    return !Frame.End;
  });
  return Frame;
}

/// Knows the expressions that GCC writes for a variable which still exists.
/// Bias is how far the file was moved when it was loaded.
std::optional<LiveVariable> locate(std::span<const Dwarf_Op> Operations,
                                   const LiveFrame &Frame, Address Bias) {
  Address Top = 0;
  for (const Dwarf_Op &Next : Operations) {
    const bool IsRegister = Next.atom >= DW_OP_reg0 && Next.atom <= DW_OP_reg31;
    const auto Register = Frame.Registers.find(
        Next.atom - (IsRegister ? DW_OP_reg0 : DW_OP_breg0));
    if (Register != Frame.Registers.end())
      Top = Register->second + (IsRegister ? 0 : Next.number);
    else if (Next.atom == DW_OP_fbreg)
      Top = Frame.End + Next.number;
    else if (Next.atom == DW_OP_addr)
      Top = Next.number + Bias;
    else if (Next.atom == DW_OP_plus_uconst)
      Top += Next.number;
    else if (Next.atom != DW_OP_stack_value &&
             (Next.atom != DW_OP_deref ||
              !safeRead(Top, as_writable_bytes(std::span(&Top, 1)))))
      return std::nullopt;
    if (IsRegister || Next.atom == DW_OP_stack_value)
      return LiveVariable{.Value = Top};
  }
  return LiveVariable{.At = Top};
}

} // namespace

std::vector<LiveVariable> liveVariablesAt(const Scopes &Around,
                                          TypeReader &Types, Address Code,
                                          Address ReturnAddress) {
  const LiveFrame Frame = frameOfCall(ReturnAddress);
  if (!Frame.End || Around.empty())
    return {};
  std::vector<LiveVariable> All;
  const auto Add = [&](Dwarf_Die Entry, Dwarf_Die, int) {
    Dwarf_Attribute Location;
    Dwarf_Op *Operations = nullptr;
    std::size_t Count = 0;
    if ((tagOf(Entry) == DW_TAG_variable ||
         tagOf(Entry) == DW_TAG_formal_parameter) &&
        !nameOf(Entry).empty() &&
        (!numberOf(Entry, DW_AT_artificial) || nameOf(Entry) == "this") &&
        dwarf_getlocation_addr(dwarf_attr(&Entry, DW_AT_location, &Location),
                               Code, &Operations, &Count, 1) == 1)
      if (auto Found =
              locate({Operations, Count}, Frame, ReturnAddress - 1 - Code)) {
        Found->Declared = Types.declarationOf(Entry);
        All.push_back(std::move(*Found));
      }
    return tagOf(Entry) == DW_TAG_module || tagOf(Entry) == DW_TAG_common_block;
  };
  for (const Dwarf_Die Scope : Around | std::views::reverse) {
    visitTree(Scope, Add);
    if (tagOf(Scope) == DW_TAG_inlined_subroutine)
      break;
  }
  visitTree(unitOf(Around[0]), Add);
  return All;
}

} // namespace ompxray
