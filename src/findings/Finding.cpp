#include "findings/Finding.h"

#include "findings/CheckContext.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

/// Kind and severity are no part of a cause; the reporter compares those too.
struct CauseFinder {
  /// Findings of other launches then have other causes.
  static std::size_t inLaunch(const Launch &L, std::size_t Cause) {
    return hashOf(Cause, L.Where, hashOfCallers(*L.Where));
  }
  static std::size_t ofSection(const Allocation &Section) {
    return hashOf(Section.CreatedAt, Section.Host, Section.Target);
  }

  static std::size_t ofVariable(const std::string &Name, const Place &Read) {
    return hashOf(Name, Read.File, Read.Line);
  }
  static std::size_t ofOrigin(const UnsetOrigin &Origin) {
    return Origin.Variable.empty()
               ? ofSection(Origin.Source)
               : ofVariable(Origin.Variable, Origin.ReadAt[0]);
  }

  /// The key is equal by whichever path a kernel reaches the member. The
  /// members of *this that a kernel does not name share one.
  std::size_t operator()(const UnusablePointer &Facts) const {
    const Member *In = Facts.Pointer.Inside.get();
    return In && In->Holder ? hashOf(ofSection(*In->Holder),
                                     In->IsUnnamedInThis ? 0 : In->OnDevice)
                            : 0;
  }
  std::size_t operator()(const SectionNotMapped &Facts) const {
    return Facts.Where.Kind == Operation::Exit
               ? hashOf(&Facts.Where, hashOfCallers(Facts.Where))
               : 0;
  }
  /// Equal for the variables of one directive that are freed one after another,
  /// with nothing mapped in between. Objects that one list item has mapped in
  /// turn differ.
  std::size_t operator()(const MappedDataFreed &Facts) const {
    const Allocation &Dead = Facts.Mapping;
    const auto IsOfSameItem = [&Dead](const Allocation &Other) {
      return Other.HostDied && Other.CreatedAt == Dead.CreatedAt &&
             Other.Name == Dead.Name;
    };
    const auto Tables = Ctx.Tables.lock();
    return hashOf(
        Dead.CreatedAt, Tables->additions(), Facts.Deallocator == "realloc",
        Dead.Name ? std::ranges::count_if(Tables->table(Dead.Device).entries(),
                                          IsOfSameItem)
                  : 0);
  }
  std::size_t operator()(const MappedLocalReturned &Facts) const {
    return hashOf(Facts.Mapping.CreatedAt, Ctx.Program.functionOf(Facts.Frame));
  }
  std::size_t operator()(const UnmappedLinkVariable &Facts) const {
    return hashOf(Facts.L.Where);
  }
  std::size_t operator()(const ForeignAccess &Facts) const {
    if (!Facts.Carrier)
      return 0;
    const Member *In = Facts.Carrier->Inside.get();
    return In && In->Holder
               ? hashOf(In->Holder->CreatedAt, In->OnHost, In->OnDevice)
               : inLaunch(Facts.L, hashOf(Facts.Carrier->path(Facts.L)));
  }
  std::size_t operator()(const NullAccess &Facts) const {
    return inLaunch(Facts.L, 0);
  }
  std::size_t operator()(const UnlinkedAccess &Facts) const {
    return hashOf(Facts.Name);
  }
  std::size_t operator()(const OutOfSectionAccess &Facts) const {
    return inLaunch(Facts.L, ofSection(Facts.Section) +
                                 (Facts.Bytes.Begin < Facts.Section.Target));
  }
  std::size_t operator()(const UninitializedDeviceRead &Facts) const {
    return Facts.Origin ? ofOrigin(*Facts.Origin) : ofSection(Facts.Section);
  }
  std::size_t operator()(const UnsetVariableRead &Facts) const {
    return ofVariable(Facts.Name, Facts.Where[0]);
  }
  std::size_t operator()(const StaleDeviceRead &Facts) const {
    return hashOf(ofSection(Facts.Section), Facts.State.HostWriter);
  }
  std::size_t operator()(const HostRead &Facts) const {
    return Facts.Origin ? ofOrigin(*Facts.Origin)
                        : hashOf(Facts.Mapping.CreatedAt, Facts.Mapping.Host,
                                 Facts.Cause);
  }

  CheckContext &Ctx;
};

} // namespace

std::size_t keyOf(const Finding &Found) {
  const auto Own = [](const auto &Facts) -> std::size_t {
    if constexpr (requires { Facts.key(); })
      return Facts.key();
    return 0;
  };
  return hashOf(Found.Kind, Found.Level, Found.DowngradedBy, Found.Callers,
                Found.Facts.index(), std::visit(Own, Found.Facts));
}

Subjects subjectsOf(const Finding &Found) {
  const auto Own = [](const auto &Facts) -> Subjects {
    if constexpr (requires { Facts.subjects(); })
      return Facts.subjects();
    return {};
  };
  return std::visit(Own, Found.Facts);
}

std::size_t causeOf(CheckContext &Ctx, const Finding &Found) {
  const auto Own = [Find = CauseFinder{Ctx}](const auto &Facts) -> std::size_t {
    if constexpr (requires { Find(Facts); })
      return Find(Facts);
    return 0;
  };
  return std::visit(Own, Found.Facts);
}

} // namespace ompxray
