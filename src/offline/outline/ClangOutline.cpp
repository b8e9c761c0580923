#include "offline/outline/ClangOutline.h"

#include "offline/outline/DirectiveText.h"
#include "support/ClangVersion.h"
#include "support/Subprocess.h"
#include "support/Text.h"
#include "verdict/Executable.h"

#include <fmt/format.h>
#include <fstream>
#include <nlohmann/json.hpp>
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
NLOHMANN_JSON_SERIALIZE_ENUM(VariableOutline::Kind,
                             {{VariableOutline::Kind::Scalar, "Scalar"},
                              {VariableOutline::Kind::Aggregate, "Aggregate"},
                              {VariableOutline::Kind::Reference, "Reference"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Term::Kind, {{Term::Kind::Unknown, "Unknown"},
                                          {Term::Kind::Constant, "Constant"},
                                          {Term::Kind::Size, "Size"},
                                          {Term::Kind::Function, "Function"},
                                          {Term::Kind::Variable, "Variable"},
                                          {Term::Kind::Declare, "Declare"},
                                          {Term::Kind::Temporary, "Temporary"},
                                          {Term::Kind::Member, "Member"},
                                          {Term::Kind::Shift, "Shift"},
                                          {Term::Kind::Bounded, "Bounded"},
                                          {Term::Kind::Load, "Load"},
                                          {Term::Kind::Store, "Store"},
                                          {Term::Kind::Copy, "Copy"},
                                          {Term::Kind::Operation, "Operation"},
                                          {Term::Kind::Call, "Call"},
                                          {Term::Kind::Routine, "Routine"},
                                          {Term::Kind::Choice, "Choice"},
                                          {Term::Kind::Sequence, "Sequence"},
                                          {Term::Kind::Result, "Result"},
                                          {Term::Kind::Count, "Count"},
                                          {Term::Kind::Item, "Item"}})

// NOLINTNEXTLINE(readability-identifier-naming): as above
void from_json(const nlohmann::json &Fields, Term &Into) {
  Into = {Fields.at(0), Fields.at(1), Fields.at(2), Fields.at(3)};
}

OMPXRAY_READS(VariableOutline, Key, Name, What, Scope, PointeeSize, IsStatic,
              IsDeclaredTarget)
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
OMPXRAY_READS(Statement, What, Where, Parts, Uses, Calls, Named, Terms, Catches,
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
              IsSharedTemplate, IsIrregular, HasConditionalCode, IsConditional,
              Key, Class, Variables, ArgumentCount, VisibleStatics, IsVirtual,
              IsNested)
OMPXRAY_READS(UnitOutline, Functions, Constants, Globals, Unshared, HasCommand,
              Error, Statics, Start, PublicMembers)

namespace {

/// The folder of the clang library that goes with a compiler; empty unless it
/// has that major version.
std::filesystem::path librariesOf(const std::filesystem::path &Clang,
                                  int Major) {
  std::error_code Missing;
  for (const char *Folder : {"lib", "lib64"})
    for (const auto &Entry : std::filesystem::directory_iterator(
             Clang.parent_path().parent_path() / Folder, Missing))
      if (Entry.path().filename().string().starts_with(
              fmt::format("libclang-cpp.so.{}", Major)))
        return Entry.path().parent_path();
  return {};
}

/// The words that run an outliner with a clang's library and headers; empty if
/// none is here. That is the clang that it was built for or, if the
/// installation has come from another machine, the unit's own or one in PATH.
std::vector<std::string> commandOf(const LlvmParts &Parts,
                                   std::string_view Producer) {
  const int Major = Parts.BuiltFor.Major;
  std::vector<std::string> Compilers{Parts.Folder / "clang"};
  for (const std::string_view Word : split(Producer, ' '))
    if (Word.starts_with('/') && Compilers.size() == 1)
      Compilers.emplace_back(Word);
  Compilers.push_back(findExecutable(fmt::format("clang-{}", Major)));
  Compilers.push_back(findExecutable("clang"));
  const char *Others = std::getenv("LD_LIBRARY_PATH");
  for (const std::string &Compiler : Compilers) {
    std::error_code Missing;
    const auto Clang = std::filesystem::canonical(Compiler, Missing);
    if (const auto Libraries = Missing ? "" : librariesOf(Clang, Major);
        !Libraries.empty())
      return {"env",
              fmt::format("LD_LIBRARY_PATH={}{}", Libraries.string(),
                          Others && *Others ? std::string(":") + Others : ""),
              Parts.Folder / "ompxray-outline", Clang};
  }
  return {};
}

/// The outliner for the clang that compiled the unit, or else for the nearest
/// version, a newer one before an older.
std::vector<std::string> outlinerFor(const ClangTools &Tools,
                                     const std::string &Producer) {
  const ClangVersion Wanted =
      ClangVersion::findIn(Producer).value_or(ClangVersion{});
  std::vector<LlvmParts> All = llvmPartsIn(Tools.Folder);
  std::ranges::sort(All, {}, [&Wanted](const LlvmParts &Parts) {
    const int Distance = Parts.BuiltFor.Major - Wanted.Major;
    return std::tuple(Distance < 0, std::abs(Distance),
                      Parts.BuiltFor.isRelease() != Wanted.isRelease());
  });
  for (const LlvmParts &Parts : All)
    if (auto Command = commandOf(Parts, Producer);
        !Command.empty() && exists(Parts.Folder / "ompxray-outline"))
      return Command;
  return {};
}

} // namespace

std::optional<UnitOutline> outlineWithClang(const ClangTools &Tools,
                                            const CompileUnit &Unit,
                                            const MovedFolder &Checkout,
                                            const SourceFile *Edited) {
  std::vector<std::string> Command = outlinerFor(Tools, Unit.Producer);
  if (Command.empty())
    return std::nullopt;
  Command.insert(Command.end(), {Unit.Folder, Unit.File, Unit.Producer,
                                 Tools.Database, Checkout.From, Checkout.To,
                                 Tools.WantsTerms ? "terms" : "uses"});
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
