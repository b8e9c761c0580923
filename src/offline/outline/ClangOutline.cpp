#include "offline/outline/ClangOutline.h"

#include "offline/outline/DirectiveText.h"
#include "support/Subprocess.h"
#include "support/Text.h"

#include <fmt/format.h>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <sys/mman.h>
#include <unistd.h>

namespace ompxray {

// NOLINTBEGIN(readability-identifier-naming): the library looks for these
// names.
void from_json(const nlohmann::json &Pair, Span &Into) {
  Into = {Pair.at(0), Pair.at(1)};
}
// NOLINTEND(readability-identifier-naming)

/// Fields that ompxray-outline leaves out keep their defaults.
template <class T>
static void readIfThere(const nlohmann::json &Fields, const char *Name,
                        T &Into) {
  if (const auto Found = Fields.find(Name); Found != Fields.end()) {
    if constexpr (std::is_same_v<T, std::optional<std::size_t>>)
      Into = Found->get<std::size_t>();
    else
      Found->get_to(Into);
  }
}

#define OMPXRAY_READ(Member) readIfThere(Fields, #Member, Into.Member);
#define OMPXRAY_READS(Struct, ...)                                             \
  void from_json(const nlohmann::json &Fields, Struct &Into) {                 \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(OMPXRAY_READ, __VA_ARGS__))       \
  }
NLOHMANN_JSON_SERIALIZE_ENUM(Statement::Kind,
                             {{Statement::Kind::Plain, "Plain"},
                              {Statement::Kind::Block, "Block"},
                              {Statement::Kind::Branch, "Branch"},
                              {Statement::Kind::Loop, "Loop"},
                              {Statement::Kind::Switch, "Switch"},
                              {Statement::Kind::Label, "Label"},
                              {Statement::Kind::Goto, "Goto"},
                              {Statement::Kind::Break, "Break"},
                              {Statement::Kind::Continue, "Continue"},
                              {Statement::Kind::Return, "Return"},
                              {Statement::Kind::Stop, "Stop"},
                              {Statement::Kind::Construct, "Construct"}})
OMPXRAY_READS(WrittenItem, Where, Text, Storage, Type, IsScalar)
OMPXRAY_READS(Clause, Name, Where, PreviousEnd, Modifiers, Items, IsOpaque)

/// Of an OpenACC directive, clang knows only the text and the list items.
static void readOpenAccPragma(std::string_view Text, Directive &Into) {
  constexpr std::size_t SentinelTokens = 3;
  const std::vector<Clause> OfClang = std::exchange(Into.Clauses, {});
  const Tokens Words = tokensOf(Text);
  Into.Words.clear();
  Into.IsOpenAcc = readDirective(TokenSpan(Words).subspan(SentinelTokens), Text,
                                 Into.Where.Begin, Into);
  for (Clause &In : Into.Clauses)
    for (WrittenItem &Item : In.Items)
      for (const Clause &Dependence : OfClang)
        if (const WrittenItem &Known = Dependence.Items.at(0);
            Item.Where.contains(Known.Where.Begin)) {
          // A macro can make several items.
          In.IsOpaque |= !Item.Type.empty();
          Item = {Item.Where, Item.Text, Known.Storage, Known.Type,
                  Known.IsScalar};
        }
}

// NOLINTNEXTLINE(readability-identifier-naming): as above
void from_json(const nlohmann::json &Fields, Directive &Into) {
  NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(OMPXRAY_READ, Words, Clauses, Where,
                                           InLastLine, IsInMacro))
  if (const auto Text = Fields.find("OpenAccText"); Text != Fields.end())
    readOpenAccPragma(Text->get<std::string>(), Into);
}

OMPXRAY_READS(Use, Storage, Type, Reads, Writes, Escapes)
OMPXRAY_READS(Call::Argument, Text, Storage)
OMPXRAY_READS(Call, Name, Callee, Arguments, Object)
OMPXRAY_READS(ArrayUse, Name, Storage, ElementSize, HasPointers, IsConstant,
              IsOneStruct, IsFilled, LoopsInSubscript, IsSwept)
OMPXRAY_READS(NamedArray, Base, At, Element)
OMPXRAY_READS(CountedLoop, Bound, BoundAsFactor)
OMPXRAY_READS(Statement, What, Where, Parts, Uses, Calls, Named,
              RunsUnknownCode, TakesDirectives, AlwaysEnters, Deallocates,
              Label, Updated, Operator, Atomic, Omp, Arrays, Loops,
              LoopsInTripCount)
OMPXRAY_READS(FunctionOutline::Local, Name, Scope, Storage, Pointee, Bound,
              IsScalar)
OMPXRAY_READS(FunctionOutline::Allocation, Name, Where, Counts, ElementSize,
              IsOwnCall, SetAt, CopyOf)
OMPXRAY_READS(FunctionOutline::Definition, Name, Value)
OMPXRAY_READS(FunctionOutline, Name, Path, Body, Locals, ParameterCount,
              Members, Allocations, Definitions, IsMain, HasOtherCallers,
              IsSharedTemplate, IsIrregular, HasConditionalCode, IsConditional)
OMPXRAY_READS(UnitOutline, Functions, Constants, Globals, Unshared, HasCommand,
              Error)

namespace {

/// The program for the version of clang that compiled the unit, or else for the
/// nearest, a newer one before an older.
std::filesystem::path outlinerFor(const ClangTools &Tools,
                                  const std::string &Producer) {
  std::smatch Parts;
  const std::int64_t Wanted =
      std::regex_search(Producer, Parts,
                        std::regex(R"(clang version (\d{1,3})\.)"))
          ? *parseInteger(Parts.str(1))
          : 0;
  std::map<std::pair<bool, std::int64_t>, std::filesystem::path> ByDistance;
  std::error_code Missing;
  for (const auto &Entry :
       std::filesystem::directory_iterator(Tools.Folder, Missing))
    if (const std::string Name = Entry.path().filename();
        exists(Entry.path() / "ompxray-outline", Missing)) {
      const std::int64_t Major =
          parseInteger(Name.substr(std::string_view("llvm").size()))
              .value_or(0);
      ByDistance[{Major < Wanted, std::abs(Major - Wanted)}] =
          Entry.path() / "ompxray-outline";
    }
  return ByDistance.empty() ? "" : ByDistance.begin()->second;
}

} // namespace

std::optional<UnitOutline> outlineWithClang(const ClangTools &Tools,
                                            const CompileUnit &Unit,
                                            const MovedFolder &Checkout,
                                            const SourceFile *Edited) {
  const std::string Program = outlinerFor(Tools, Unit.Producer);
  if (Program.empty())
    return std::nullopt;
  std::vector<std::string> Command{Program,       Unit.Folder,    Unit.File,
                                   Unit.Producer, Tools.Database, Checkout.From,
                                   Checkout.To};
  // The helper inherits this file, which lies in memory only.
  const int StandIn = Edited ? memfd_create("edited", 0) : -1;
  if (Edited) {
    const std::string Path = fmt::format("/dev/fd/{}", StandIn);
    std::ofstream(Path, std::ios::binary) << Edited->Text;
    Command.insert(Command.end(), {Edited->Path, Path});
  }
  const ProgramOutput Output = outputOf(std::move(Command));
  if (Edited)
    close(StandIn);
  // The outline is the last line. LLVM may have complained before it.
  const auto Lines = split(Output.Text, '\n');
  auto Fields = nlohmann::json::parse(
      Lines[Lines.size() - std::min<std::size_t>(Lines.size(), 2)], nullptr,
      false);
  if (!Fields.is_object())
    return UnitOutline{.HasCommand = true,
                       .Error = Output.Text.empty()
                                    ? "clang has ended without a result"
                                    : std::string(Lines[0])};
  return Fields;
}

} // namespace ompxray
