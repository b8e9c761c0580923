#include "frontends/libgomp/Directives.h"

#include "GccHooks.h"
#include "checks/access/Modules.h"
#include "frontends/libgomp/PlainNames.h"
#include "frontends/libomptarget/Catalog.h"
#include "runtime/State.h"
#include "source/Suffixes.h"
#include "support/Text.h"

#include <charconv>

namespace ompxray::gomp {
namespace {

template <class Number> Number numberIn(std::string_view Field) {
  Number Value = 0;
  std::from_chars(Field.begin(), Field.end(), Value);
  return Value;
}

void readRecord(std::string_view Record, Directive &Into) {
  const auto Fields = split(Record.substr(1), gcc::FieldEnd);
  if (Record[0] == gcc::DirectiveRecord) {
    Into.Where.Recorded = {std::string(Fields[0]),
                           numberIn<unsigned>(Fields[2]),
                           std::string(Fields[1])};
    Into.IsSerial = Fields[3] == "1";
    Into.Where.Kernel = Fields[4];
  } else {
    Variable Named(std::string(Fields[0]),
                   {.Function = Into.Where.Recorded.Function});
    Named.HasOnlyNumbers =
        Fields[1].find_first_of(std::string{
            gcc::HasOnlyNumbers, gcc::IsScalar}) != std::string_view::npos;
    Into.Items.push_back(
        {Named.Name.empty() ? nullptr
                            : lockTheOnly<Catalog>()->intern(std::move(Named)),
         std::string(Fields[1]), numberIn<std::uint64_t>(Fields[2]),
         numberIn<int>(Fields[3])});
  }
}

Directive describe(Address Caller, Operation Kind, const char *Text,
                   Address Function, std::span<const AssignedScalar> Scalars) {
  Directive New{{.Kind = Kind, .ReturnAddress = Caller, .IsOfGcc = true}};
  for (const std::string_view Record : split(Text ? Text : "", gcc::RecordEnd))
    if (!Record.empty())
      readRecord(Record, New);
  access::RebuiltKernel Kernel;
  for (const AssignedScalar &Each : Scalars)
    Kernel.Assignments[Each.Name] = {{New.Where.Recorded.File, Each.Line},
                                     Each.Operator};
  if (Text && Function)
    access::addRebuiltKernel(New.Where.Kernel, std::move(Kernel));
  else if (const auto Symbol =
               Function ? state().Program.symbolAt(Function) : std::nullopt)
    New.Where.Kernel = Symbol->LinkerName;
  New.Where.IsFortran = isFortranFile(
      Text ? New.Where.Recorded.File : state().Program.locate(New.Where).File);
  return New;
}

using DirectiveKey = std::tuple<Address, Operation, const char *, Address>;

} // namespace

const Directive &directiveAt(Address Caller, Operation Kind, const char *Text,
                             Address Kernel, const MapArrays &Arrays,
                             int DeviceNumber,
                             std::span<const AssignedScalar> Scalars) {
  using Known = std::map<DirectiveKey, Directive>;
  const DirectiveKey Key{Caller, Kind, Text, Kernel};
  if (const auto All = lockTheOnly<Known>(); All->contains(Key))
    return (*All)[Key];
  Directive New = describe(Caller, Kind, Text, Kernel, Scalars);
  New.IsRebuilt = Text != nullptr;
  if (!Text)
    New.Items = nameByAddress(Arrays, New.Where, DeviceNumber);
  return lockTheOnly<Known>()->try_emplace(Key, std::move(New)).first->second;
}

const Site &endOf(const Directive &Region, Address Caller) {
  const auto All =
      lockTheOnly<std::map<std::pair<const Directive *, Address>, Site>>();
  const auto [Entry, IsNew] = All->try_emplace({&Region, Caller}, Region.Where);
  if (IsNew)
    Entry->second.Kind = Operation::Exit;
  // With no plugin, only the start's own call has the directive's line.
  if (IsNew && Region.IsRebuilt)
    Entry->second.ReturnAddress = Caller;
  return Entry->second;
}

const Variable *variableNamed(std::string Name) {
  return lockTheOnly<Catalog>()->intern(Variable(std::move(Name)));
}

} // namespace ompxray::gomp
