#include "frontends/libomptarget/Regions.h"

#include "frontends/libomptarget/abi/OffloadEntries.h"
#include "frontends/libomptarget/abi/SourceStrings.h"
#include "runtime/State.h"
#include "source/Suffixes.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "symbols/KernelNames.h"
#include "symbols/LlvmNames.h"

#include <fmt/format.h>
#include <sys/stat.h>

namespace ompxray {
namespace {

/// A kernel's name has two numbers for its file: the file system's, and the
/// file's own. The result is the latter.
std::string fileNumberIn(std::string_view Kernel) {
  Kernel.remove_prefix(std::min(
      Kernel.size(), std::string_view(llvm_names::KernelPrefix).size()));
  const auto Parts = split(Kernel, '_');
  return Parts.size() > 1 ? std::string(Parts[1]) : "";
}

std::string regionOf(const std::string &Kernel, const Place &Named) {
  return fmt::format("{}:{}", fileNumberIn(Kernel), Named.Line);
}

/// With debug information, each directive has left a string with its place.
std::multimap<unsigned, Place> directivesIn(std::string_view Constants) {
  using namespace std::string_view_literals;
  std::multimap<unsigned, Place> ByLine;
  for (std::size_t End = 0;
       (End = Constants.find(";;\0"sv, End + 1)) != std::string_view::npos;) {
    std::string_view Text = Constants.substr(0, End + 2);
    Text.remove_prefix(Text.rfind('\0') + 1);
    if (const std::size_t Begin = Text.find(';');
        Begin != std::string_view::npos)
      if (Place Where = parseLocation(Text.substr(Begin));
          Where.File.find('.') != std::string::npos)
        ByLine.emplace(Where.Line, std::move(Where));
  }
  return ByLine;
}

/// The kernel's name has no file. Of the directives on that line, the one wins
/// whose file has its number, or else that is in its function.
Place withFile(Place Named, const std::string &Kernel,
               const std::multimap<unsigned, Place> &ByLine) {
  const auto [First, End] = ByLine.equal_range(Named.Line);
  const auto Best =
      std::ranges::max_element(First, End, {}, [&](const auto &Entry) {
        const Place &Where = Entry.second;
        struct stat File{};
        return std::pair(stat(Where.File.c_str(), &File) == 0 &&
                             fmt::format("{:x}", File.st_ino) ==
                                 fileNumberIn(Kernel),
                         Where.Function.ends_with(Named.Function) ||
                             Named.Function.ends_with(Where.Function));
      });
  if (Best != End)
    Named.File = Best->second.File;
  if (isFortranFile(Named.File))
    Named.Function = fortranProcedureOf(Named.Function);
  return Named;
}

} // namespace

void countRegionsOf(const abi::BinaryDescriptor &Binary) {
  State &Run = state();
  const bool AreListed =
      Run.Chosen.Show == Severity::Note || !Run.Chosen.Json.empty();
  std::optional<std::multimap<unsigned, Place>> Directives;
  for (const OffloadEntry &Entry :
       readOffloadEntries({Binary.EntriesBegin, Binary.EntriesEnd}).Entries) {
    const Place Named =
        Entry.Host.Size ? Place{} : parseKernelName(Entry.LinkerName);
    if (!Named.Line)
      continue;
    if (!Directives)
      Directives = directivesIn(
          AreListed ? Run.Program.sectionNamed(".rodata", Entry.Host.Begin)
                    : "");
    Run.Report.countRegion(regionOf(Entry.LinkerName, Named),
                           withFile(Named, Entry.LinkerName, *Directives),
                           false);
  }
}

void countRegionAsRun(const std::string &Kernel) {
  if (const Place Named = parseKernelName(Kernel); Named.Line)
    state().Report.countRegion(regionOf(Kernel, Named), Named, true);
}

} // namespace ompxray
