#include "checks/access/device/StoredUnsetValues.h"

#include "checks/access/Contents.h"

namespace ompxray::access {
namespace {

bool haveSameSource(const UnsetOrigin &Left, const UnsetOrigin &Right) {
  return Left.Variable == Right.Variable &&
         Left.Source.CreatedAt == Right.Source.CreatedAt &&
         Left.Source.Name == Right.Source.Name;
}

std::string nameOf(const UnsetOrigin &Origin) {
  return !Origin.Variable.empty() ? Origin.Variable
         : Origin.Source.Name     ? Origin.Source.Name->Name
                                  : "a block";
}

} // namespace

ByteMask StoredUnsetValues::Window::storedIn(Address Line) const {
  if (Groups.empty())
    return 0;
  const std::size_t Index = (Line - First) / LineSize * GroupsPerLine;
  ByteMask Blank = 0;
  for (std::size_t Next = 0; Next < GroupsPerLine; ++Next)
    Blank |= ByteMask{Groups[Index + Next]} << layout::GroupUnits * Next;
  return ~(GroupsPerLine == 1 ? bytesOfWords(Blank) : Blank);
}

void StoredUnsetValues::Window::set(Address Line, ByteMask Bytes,
                                    bool AreStored) {
  const ByteMask Stored =
      AreStored ? storedIn(Line) | Bytes : storedIn(Line) & ~Bytes;
  const ByteMask Blank = ~(GroupsPerLine == 1 ? wordsWith(Stored) : Stored);
  const std::size_t Index = (Line - First) / LineSize * GroupsPerLine;
  for (std::size_t Next = 0; Next < GroupsPerLine && !Groups.empty(); ++Next)
    Groups[Index + Next] = Blank >> layout::GroupUnits * Next;
}

StoredUnsetValues::Window StoredUnsetValues::read(AddressRange Part) {
  Window Copy;
  if (!MayExist || !Part.Size)
    return Copy;
  Copy.First = lineOf(Part.Begin);
  Copy.GroupsPerLine = GroupsPerLine;
  Copy.Groups.resize(linesOf(Part).Size / LineSize * GroupsPerLine);
  if (!Backend.read(bitsOf(Copy.First),
                    std::as_writable_bytes(std::span(Copy.Groups))))
    Copy.Groups.clear();
  return Copy;
}

void StoredUnsetValues::write(const Window &Changed) {
  if (!Changed.Groups.empty())
    Backend.write(bitsOf(Changed.First),
                  std::as_bytes(std::span(Changed.Groups)));
}

void StoredUnsetValues::add(Address Stored,
                            std::shared_ptr<const UnsetOrigin> Origin) {
  MayExist = Bits.Size != 0;
  if (!Origin)
    return;
  std::erase_if(Origins, [&](const auto &Old) {
    return Old.first == Stored || haveSameSource(*Old.second, *Origin);
  });
  Origins.emplace_back(Stored, std::move(Origin));
  std::ranges::sort(Origins, {}, [](const auto &Each) { return Each.first; });
  for (auto &[First, Own] : Origins) {
    auto Told = std::make_shared<UnsetOrigin>(*Own);
    for (const auto &[OtherFirst, Other] : Origins)
      if (const std::string Name = nameOf(*Other);
          OtherFirst != First && !std::ranges::count(Told->Others, Name))
        Told->Others.push_back(Name);
    Own = std::move(Told);
  }
}

// A kernel's loop mostly goes upwards from the first element that it stores.
std::shared_ptr<const UnsetOrigin>
StoredUnsetValues::originOf(Address Stored) const {
  const auto Above = std::ranges::upper_bound(
      Origins, Stored, {}, [](const auto &Each) { return Each.first; });
  return Origins.empty()            ? nullptr
         : Above == Origins.begin() ? Above->second
                                    : std::prev(Above)->second;
}

void StoredUnsetValues::clear() {
  MayExist = false;
  Origins.clear();
  Lines.clear();
}

void StoredUnsetValues::forget() {
  if (MayExist)
    Backend.fillWords(Bits, ~std::uint32_t{0});
  clear();
}

void StoredUnsetValues::keepLine(Address Line, const std::byte *Contents,
                                 ByteMask Bytes) {
  if (!Contents)
    return;
  KeptLine &Kept = Lines[Line];
  Kept.Bytes |= Bytes;
  for (; Bytes; Bytes &= Bytes - 1)
    Kept.Contents[std::countr_zero(Bytes)] = Contents[std::countr_zero(Bytes)];
}

void StoredUnsetValues::dropBytes(AddressRange Part) {
  for (auto Next = Lines.lower_bound(lineOf(Part.Begin));
       Next != Lines.end() && Next->first < Part.end();) {
    Next->second.Bytes &= ~bytesOf(Part, Next->first);
    Next = Next->second.Bytes ? std::next(Next) : Lines.erase(Next);
  }
}

void StoredUnsetValues::confirm() {
  constexpr std::uint64_t LongestRead = 1 << 20;
  for (auto Next = Lines.begin(); Next != Lines.end();) {
    const auto End = Lines.lower_bound(Next->first + LongestRead);
    const AddressRange Piece = Range.intersection(
        {Next->first, std::prev(End)->first + LineSize - Next->first});
    Contents Device(Piece, Backend, Target + (Piece.Begin - Range.Begin));
    std::optional<Window> Changed;
    while (Next != End) {
      const auto &[Line, Old] = *Next;
      if (Device.at(Line) &&
          !(differingBytes(Device.at(Line), Old.Contents.data()) & Old.Bytes)) {
        ++Next;
        continue;
      }
      if (!Changed)
        Changed = read(Piece);
      Changed->set(Line, ~ByteMask{0}, false);
      Next = Lines.erase(Next);
    }
    if (Changed)
      write(*Changed);
  }
}

} // namespace ompxray::access
