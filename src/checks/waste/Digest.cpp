#include "checks/waste/Digest.h"

#include <sched.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ompxray::waste {
namespace {

constexpr std::uint64_t PieceSize = 1 << 20;

/// A thread pays for itself with two pieces, and eight use up the memory bus.
std::size_t helpersFor(std::size_t Pieces) {
  constexpr std::size_t MaxHelpers = 7;
  cpu_set_t Cores;
  if (Pieces < 4 || sched_getaffinity(0, sizeof Cores, &Cores) != 0)
    return 0;
  return std::min({MaxHelpers, Pieces / 2 - 1,
                   static_cast<std::size_t>(CPU_COUNT(&Cores) - 1)});
}

std::uint64_t combined(const std::vector<std::uint64_t> &Pieces) {
  return XXH3_64bits(Pieces.data(), Pieces.size() * sizeof(std::uint64_t));
}

} // namespace

Digest::Digest(AddressRange Host)
    : Host(Host), Pieces((Host.Size + PieceSize - 1) / PieceSize) {
  for (std::size_t Left = helpersFor(Pieces.size()); Left; --Left)
    Helpers.push_back(std::async([this] { work(); }));
}

void Digest::work() {
  for (std::size_t Own = 0; (Own = Next++) < Pieces.size();) {
    const AddressRange Piece =
        Host.intersection({Host.Begin + Own * PieceSize, PieceSize});
    Pieces[Own] = XXH3_64bits(pointerTo(Piece.Begin), Piece.Size);
  }
}

std::uint64_t Digest::value() {
  work();
  Helpers.clear();
  return combined(Pieces);
}

std::optional<std::uint64_t> digestOnDevice(const Device &On,
                                            AddressRange Target) {
  if (On.IsCpu)
    return Digest(Target).value();
  std::vector<std::byte> Buffer(std::min(Target.Size, PieceSize));
  std::vector<std::uint64_t> Pieces;
  for (Address Next = Target.Begin; Next < Target.end(); Next += PieceSize) {
    const auto Piece =
        std::span(Buffer).first(std::min(PieceSize, Target.end() - Next));
    if (!On.Backend || !On.Backend->read(Next, Piece))
      return std::nullopt;
    Pieces.push_back(XXH3_64bits(Piece.data(), Piece.size()));
  }
  return combined(Pieces);
}

} // namespace ompxray::waste
