#include "frontends/native/NativeSignature.h"

#include "model/HostHeap.h"
#include "support/Demangle.h"
#include "symbols/KernelNames.h"

#include <algorithm>
#include <cstring>

namespace ompxray {
namespace {

Route routeOf(const Type &Of) {
  if (Of.isPointer())
    return Route::DevicePointer;
  return Of.HasPointers ? Route::PrivateCopy : Route::Scalar;
}

/// Spelling is from the mangled name, and empty if that has none. There is no
/// route for a struct: its padding and spare fields hold old addresses.
/// Guess: the end of the spelling tells a scalar, a pointer and a lambda apart.
/// A pointer that is spelled otherwise may go unchecked.
std::optional<Route> routeOf(ParameterSlot Slot, std::string_view Spelling) {
  if (Slot.Size < sizeof(Address) || Spelling == "double" ||
      Spelling.ends_with("long"))
    return Route::Scalar;
  if (Slot.IsPointer || Spelling.ends_with('*') ||
      Spelling.ends_with("* restrict"))
    return Route::DevicePointer;
  if (Spelling.ends_with('}'))
    return Route::PrivateCopy; // A lambda.
  if (Spelling.empty() && Slot.Size == sizeof(Address))
    return Route::Word;
  return std::nullopt;
}

/// nvcc ends a `__host__ __device__` lambda with a pointer to a heap copy of
/// its captures, which only the host calls.
/// Guess: a last word that points to a heap object no larger than the captures
/// is that pointer, as is any while the heap is not tracked. If it is a
/// capture, it goes unchecked.
std::uint64_t sizeOfCaptures(AddressRange Lambda) {
  const std::uint64_t Before = Lambda.Size - sizeof(Address);
  Address Last = 0;
  std::memcpy(&Last, pointerTo(Lambda.Begin + Before), sizeof Last);
  const auto Copy = TheHostHeap.startingAt(Last);
  return !TheHostHeap.isOn() || (Copy && Copy->Range.Size <=
                                             std::max<std::uint64_t>(Before, 1))
             ? Before
             : Lambda.Size;
}

AddressRange packedBufferOf(void **Extra) {
  // The list ends with 0 in CUDA, and with 3 in HIP.
  constexpr Address Buffer = 1, BufferSize = 2;
  AddressRange Found;
  for (; Extra; Extra += 2) {
    if (addressOf(Extra[0]) == Buffer)
      Found.Begin = addressOf(Extra[1]);
    else if (addressOf(Extra[0]) == BufferSize && Extra[1])
      Found.Size = *static_cast<std::size_t *>(Extra[1]);
    else
      break;
  }
  return Found;
}

} // namespace

bool NativeSignature::adoptTypes(Symbols &Program,
                                 std::vector<Declaration> Candidates) {
  ParameterLayout Implied;
  for (Declaration &Parameter : Candidates) {
    // nvcc's stub takes objects by reference.
    if (Parameter.Name.starts_with("__par") &&
        Parameter.Of->Kind == TypeKind::Reference &&
        !Program.pointeeOf(*Parameter.Of).Fields.empty())
      Parameter.Of = &Program.pointeeOf(*Parameter.Of);
    Implied.push_back({.Size = static_cast<std::uint32_t>(Parameter.Of->Size)});
  }
  const auto Fits = [](ParameterSlot Slot, const Declaration &Parameter) {
    return Parameter.Of->Size == Slot.Size || !Parameter.Of->HasPointers ||
           Parameter.Of->Kind == TypeKind::Closure;
  };
  if (Candidates.empty() ||
      (Layout && !std::ranges::equal(*Layout, Candidates, Fits)))
    return false;
  if (!Layout)
    Layout = std::move(Implied);
  Parameters = std::move(Candidates);
  return true;
}

NativeSignature::NativeSignature(Symbols &Program, NativeKernel Kernel)
    : Where{.Kind = Operation::Launch,
            .Recorded = {.Function = shortFunctionName(
                             describeDeviceFunction(Kernel.LinkerName, {}))},
            .Kernel = Kernel.LinkerName,
            .Api = Kernel.Api},
      Layout(std::move(Kernel.Layout)), HasOffsets(Layout.has_value()) {
  // clang describes no host stub for HIP.
  if (!adoptTypes(Program, Program.deviceParametersOf(Kernel.TypedImage,
                                                      Where.Kernel)) &&
      Kernel.Api == Vendor::Cuda)
    adoptTypes(Program, Program.stubParametersOf(Where.Kernel));
  if (!Layout)
    return;
  std::vector<std::string> Spellings = parameterTypesIn(Where.Kernel);
  if (Spellings.size() != Layout->size())
    Spellings.assign(Layout->size(), {});
  for (int Index = 0; Index < std::ssize(*Layout); ++Index) {
    Declaration *Declared = Parameters.empty() ? nullptr : &Parameters[Index];
    const auto PassedAs = Declared
                              ? routeOf(*Declared->Of)
                              : routeOf((*Layout)[Index], Spellings[Index]);
    Untyped |= !Declared &&
               PassedAs.value_or(Route::PrivateCopy) == Route::PrivateCopy;
    if (!PassedAs || PassedAs == Route::Scalar)
      continue;
    if (Declared &&
        (Declared->Name.empty() || Declared->Name.starts_with("__par"))) {
      Nameless |= !Declared->Name.empty();
      Declared->Name = "argument" + std::to_string(Index + 1);
    }
    Blanks.push_back(
        {.PassedAs = *PassedAs,
         .Used = true,
         .MayLeadToPointers =
             PassedAs == Route::PrivateCopy ||
             (Declared && Program.pointeeOf(*Declared->Of).HasPointers),
         .Ordinal = Index,
         .Position = Index,
         .Size = (*Layout)[Index].Size,
         .Declared = Declared});
  }
}

bool NativeSignature::decode(NativeArguments Raw, Launch &L) const {
  const AddressRange Packed =
      Raw.Separate || !HasOffsets ? AddressRange{} : packedBufferOf(Raw.Extra);
  L.Where = &Where;
  L.Arguments = Blanks;
  for (Argument &Item : L.Arguments) {
    Item.Base = Raw.Separate ? addressOf(Raw.Separate[Item.Position])
                             : Packed.Begin + (*Layout)[Item.Position].Offset;
    if (Raw.Separate
            ? !Item.Base
            : !Packed.Begin || !Packed.contains({Item.Base, Item.Size}))
      return false;
    Item.Value = Item.Base;
    if (isPointer(Item.PassedAs))
      std::memcpy(&Item.Value, pointerTo(Item.Base), sizeof Item.Value);
    else if (Item.PassedAs == Route::PrivateCopy && !Item.Declared &&
             Where.Api == Vendor::Cuda)
      Item.Size = sizeOfCaptures({Item.Base, Item.Size});
  }
  return true;
}

} // namespace ompxray
