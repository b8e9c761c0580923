#include "model/ArrayBounds.h"

#include "support/Guarded.h"
#include "support/SafeRead.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace ompxray {

const ArrayBounds *intern(std::span<const fortran::Dimension> Bounds) {
  constexpr std::size_t MaxShapes = 1 << 16;
  const auto Known =
      lockTheOnly<std::map<std::string, ArrayBounds, std::less<>>>();
  const std::string_view Key(reinterpret_cast<const char *>(Bounds.data()),
                             Bounds.size_bytes());
  auto Found = Known->find(Key);
  if (Found == Known->end() && Known->size() < MaxShapes)
    Found =
        Known->emplace(Key, ArrayBounds(Bounds.begin(), Bounds.end())).first;
  return Found == Known->end() ? nullptr : &Found->second;
}

std::optional<std::string> subscriptsOf(const ArrayBounds &Bounds,
                                        std::int64_t &Offset) {
  if (Bounds.empty() || Bounds[0].Stride <= 0 ||
      !std::ranges::is_sorted(Bounds, {}, &fortran::Dimension::Stride))
    return std::nullopt;
  std::vector<std::int64_t> Indices(Bounds.size());
  for (std::size_t Inner = Bounds.size(); Inner-- > 0;) {
    const auto [Lower, Extent, Stride] = Bounds[Inner];
    const std::int64_t Steps = Offset / Stride - (Offset % Stride < 0);
    Indices[Inner] = Lower + Steps;
    Offset -= Steps * Stride;
  }
  return fmt::format("({})", fmt::join(Indices, ", "));
}

std::optional<fortran::Descriptor> descriptorAt(Address Begin) {
  constexpr std::size_t Header = offsetof(fortran::Descriptor, Dimensions);
  fortran::Descriptor Found{};
  const auto Bytes = as_writable_bytes(std::span(&Found, 1));
  if (!safeRead(Begin, Bytes.first(Header)) ||
      !fortran::isDescriptorVersion(Found.Version) ||
      Found.Rank > fortran::MaxRank ||
      !safeRead(Begin,
                Bytes.first(Header + Found.Rank * sizeof(fortran::Dimension))))
    return std::nullopt;
  return Found;
}

} // namespace ompxray
