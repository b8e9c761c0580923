#include "remedies/RemedyBuilder.h"

#include "SourceChecksums.h"
#include "findings/CallChains.h"
#include "findings/ItemTypes.h"
#include "model/HostHeap.h"
#include "remedies/RunFacts.h"
#include "source/SourceFile.h"
#include "support/LoadedObjects.h"
#include "symbols/CallStack.h"

#include <cstring>
#include <fmt/format.h>

namespace ompxray {
namespace {

namespace fs = std::filesystem;

/// By the checksums in a rebuilt binary, or else by the times of the two files.
bool isNewerThanBinary(Symbols &Program, const SourceFile &File, Address Code) {
  const std::string_view All =
      Program.sectionNamed(SourceChecksumSection, Code);
  const SourceChecksum Now{checksumOf(File.Path), File.checksum()};
  bool IsListed = false;
  for (std::size_t At = 0; At + sizeof Now <= All.size(); At += sizeof Now) {
    SourceChecksum Compiled{};
    std::memcpy(&Compiled, &All[At], sizeof Compiled);
    if (Compiled.OfPath == Now.OfPath && Compiled.OfText != Now.OfText)
      return true;
    IsListed |= Compiled.OfPath == Now.OfPath;
  }
  const auto Binary = findLoadedSegment(Code);
  std::error_code Gone;
  return !IsListed && Binary &&
         fs::last_write_time(File.Path, Gone) >
             fs::last_write_time(Binary->Path, Gone);
}

/// Empty if the file cannot be read.
std::optional<remedy::Source> sourceOf(Symbols &Program, const Place &Where,
                                       Address Code) {
  std::error_code Missing;
  const auto File =
      SourceFile::read(canonical(SourceFile::pathOf(Where), Missing));
  if (!File)
    return std::nullopt;
  return remedy::Source{.Path = File->Path,
                        .Checksum = fmt::format("{:016x}", File->checksum()),
                        .IsNewer = isNewerThanBinary(Program, *File, Code)};
}

} // namespace

void RemedyBuilder::listUnitAt(Address Code) {
  if (const auto Unit = Ctx.Program.unitAt(Code);
      Unit && !std::ranges::count(Result.Units, *Unit))
    Result.Units.push_back(*Unit);
}

void RemedyBuilder::list(std::span<const Place> Places, Address Code) {
  listUnitAt(Code);
  for (const Place &Where : Places) {
    const std::string Name =
        (fs::path(Where.Folder) / Where.File).lexically_normal();
    const auto HasName = [&Name](const remedy::Source &Listed) {
      return std::ranges::count(Listed.Names, Name) != 0;
    };
    const auto File =
        Where.Line && std::ranges::none_of(Result.Sources, HasName)
            ? sourceOf(Ctx.Program, Where, Code)
            : std::nullopt;
    if (!File)
      continue;
    const auto Same =
        std::ranges::find(Result.Sources, File->Path, &remedy::Source::Path);
    (Same == Result.Sources.end() ? Result.Sources.emplace_back(*File) : *Same)
        .Names.push_back(Name);
  }
}

Place RemedyBuilder::directive(const Site *Where) {
  if (!Where || Where->Kind == Operation::ApiCall)
    return {};
  Place Found = Ctx.Program.locate(*Where);
  list({&Found, 1}, Where->ReturnAddress);
  return Found;
}

remedy::Mapping RemedyBuilder::mapping(const Allocation &Data) {
  const bool IsComponent = Data.Name && Data.Name->DescriptorOffset;
  return {.Item = Data.Name ? Data.Name->Name : "",
          .IsComponent = IsComponent,
          .Component = IsComponent ? itemThatCopies(Ctx.Program, Data) : "",
          .MappedAt = directive(Data.CreatedAt),
          .IsFromClause = Data.From == Origin::Clause,
          .IsDeclareTarget = Data.From == Origin::DeclareTarget,
          .IsMappedTo = Data.IsMappedTo,
          .Array = array(Data.HostBase),
          .Size = Data.Size,
          .Stack = creatorsOf(Data)};
}

std::vector<Place> RemedyBuilder::frames(std::vector<Place> Frames,
                                         const Site &Launch) {
  list(Frames, Launch.ReturnAddress);
  return Frames;
}

remedy::HeapArray RemedyBuilder::array(Address Pointer) {
  remedy::HeapArray Array = heapArrayAt(Ctx, Pointer);
  if (Array.Allocator.Line)
    list({&Array.Allocator, 1},
         TheHostHeap.allocatorOf(Pointer - Array.Offset));
  return Array;
}

std::vector<Place> RemedyBuilder::creatorsOf(const Allocation &Data) {
  return Data.CreatedThrough && !Data.CreatedThrough->Stack.empty()
             ? stackOf(*Data.CreatedThrough)
             : std::vector<Place>();
}

void RemedyBuilder::setResidents(int DeviceNumber, const Launch *L) {
  constexpr std::size_t MaxLookedAt = 4096, MaxDirectives = 3, MaxItems = 32;
  struct Group {
    Allocation First;
    remedy::Resident Facts;
  };
  std::vector<Group> Groups;
  {
    const auto Tables = Ctx.Tables.lock();
    std::size_t Left = MaxLookedAt;
    for (const Allocation &Live : Tables->table(DeviceNumber).entries()) {
      if (!Left--)
        break;
      if (Live.From != Origin::Clause || !Live.Name || !Live.CreatedAt ||
          Live.CreatedAt->Kind != Operation::Enter)
        continue;
      const auto Same =
          std::ranges::find(Groups, Live.CreatedAt, [](const Group &Next) {
            return Next.First.CreatedAt;
          });
      remedy::Resident &Facts =
          (Same == Groups.end() ? Groups.emplace_back(Live) : *Same).Facts;
      if (Facts.Sizes.size() < MaxItems)
        Facts.Sizes.emplace(Live.Name->Name, Live.Size);
      Facts.IsUsedByLaunch |= L && argumentFor(*L, Live);
    }
  }
  // By their places, since the table's order depends on addresses.
  std::ranges::sort(Groups, {}, [](const Group &Next) {
    return std::pair(!Next.Facts.IsUsedByLaunch,
                     Next.First.CreatedAt->Recorded);
  });
  Groups.resize(std::min(Groups.size(), MaxDirectives));
  for (auto &[First, Facts] : Groups) {
    Facts.At = directive(First.CreatedAt);
    Facts.Stack = creatorsOf(First);
    Result.Residents.push_back(std::move(Facts));
  }
}

remedy::Launch RemedyBuilder::launch(const Launch &L) {
  return {directive(L.Where), L.TripCount, integersOf(Ctx, L)};
}

remedy::CopyOfMapping RemedyBuilder::copyOf(const Allocation &Data,
                                            const Site *At,
                                            const CopyState &State) {
  std::vector<Place> Write;
  if (State.HostWriter) {
    Write = Ctx.Program.callsAt(State.HostWriter);
    list(Write, State.HostWriter);
  }
  return {mapping(Data),
          directive(At),
          {.HostWrite = std::move(Write),
           .HostWrote = State.HostWriter != 0,
           .HostIsNewer = State.HostIsNewer,
           .DeviceIsNewer = State.DeviceIsNewer,
           .HostRewroteAll = State.HostRewroteAll,
           .HostHasEscaped = State.HostHasEscaped,
           .KernelsWrite = State.KernelsWrite,
           .HasUnsetBytes = State.HasUnsetBytes}};
}

std::vector<Place> RemedyBuilder::stackOf(const Site &Where) {
  std::vector<Place> Stack = callChainOf(Ctx, Where);
  list(Stack, Where.ReturnAddress);
  for (const Address Caller :
       Where.Stack.empty() ? callersOf(Where.ReturnAddress) : Where.Stack)
    listUnitAt(Caller);
  return Stack;
}

void RemedyBuilder::setStack(const Site &Where) {
  Result.Stack = stackOf(Where);
}

void RemedyBuilder::setHostStack(Address Code) {
  Result.Stack = hostFramesAt(Ctx, Code);
  list(Result.Stack, Code);
  for (const Address Caller : callersOf(Code))
    listUnitAt(Caller);
}

Remedy RemedyBuilder::finish(remedy::Change Needed) && {
  Result.Needed = std::move(Needed);
  std::error_code Removed;
  Result.WorkingFolder = fs::current_path(Removed);
  // The callers include the C library's and the runtime's units.
  std::erase_if(Result.Units, [](const CompileUnit &Unit) {
    std::error_code Unreadable;
    return !exists(
        SourceFile::pathOf({.File = Unit.File, .Folder = Unit.Folder}),
        Unreadable);
  });
  return std::move(Result);
}

} // namespace ompxray
