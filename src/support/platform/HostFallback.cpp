#include "support/platform/HostFallback.h"

#include "support/SafeRead.h"

#include <array>
#include <cstring>
#include <string_view>

namespace ompxray {

#ifdef __aarch64__

std::optional<Address> hostFallbackAfter(Address ReturnAddress) {
  std::array<std::uint32_t, 16> Code{};
  if (!safeRead(ReturnAddress, as_writable_bytes(std::span(Code))))
    return std::nullopt;
  // cbz w0 and cbnz w0, less their 19 bits of distance.
  constexpr std::uint32_t Fixed = 0xff00001f, IfZero = 0x34000000,
                          UnlessZero = 0x35000000;
  for (Address At = ReturnAddress; const std::uint32_t Next : Code) {
    if ((Next & Fixed) == IfZero)
      return At + sizeof Next;
    if ((Next & Fixed) == UnlessZero)
      return At + (static_cast<std::int32_t>(Next << 8) >> 13) * sizeof Next;
    At += sizeof Next;
  }
  return std::nullopt;
}

#else

std::optional<Address> hostFallbackAfter(Address ReturnAddress) {
  std::array<char, 64> Bytes{};
  if (!safeRead(ReturnAddress, as_writable_bytes(std::span(Bytes))))
    return std::nullopt;
  const std::string_view Code(Bytes.data(), Bytes.size() - 8);
  // test eax, eax; or cmp eax, 0 without optimization.
  const std::size_t Test = Code.find("\x85\xc0");
  const std::size_t Compare = Code.find(std::string_view("\x83\xf8\x00", 3));
  if (Test == Compare)
    return std::nullopt;
  const std::size_t Jump = Test < Compare ? Test + 2 : Compare + 3;
  const std::string_view Branch(Bytes.data() + Jump, 6);
  std::int32_t Far = 0;
  std::memcpy(&Far, Branch.data() + 2, sizeof Far);
  if (Branch.starts_with('\x74')) // je
    return ReturnAddress + Jump + 2;
  if (Branch.starts_with("\x0f\x84"))
    return ReturnAddress + Jump + 6;
  if (Branch.starts_with('\x75')) // jne
    return ReturnAddress + Jump + 2 + static_cast<std::int8_t>(Branch[1]);
  if (Branch.starts_with("\x0f\x85"))
    return ReturnAddress + Jump + 6 + Far;
  return std::nullopt;
}

#endif

} // namespace ompxray
