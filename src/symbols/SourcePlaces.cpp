#include "symbols/SourcePlaces.h"

#include "support/Demangle.h"
#include "symbols/Dies.h"
#include "symbols/LlvmNames.h"

namespace ompxray {
namespace {

std::string asCompiled(Dwarf_Die Unit, const char *Path) {
  std::string_view File = Path ? Path : "";
  const std::string Folder = std::string(stringOf(Unit, DW_AT_comp_dir)) + "/";
  if (Folder.size() > 1 && File.starts_with(Folder))
    File.remove_prefix(Folder.size());
  return std::string(File);
}

/// An outlined parallel region counts as the function that it is written in.
std::string functionOfSymbol(std::string_view Name) {
  Name = Name.substr(0, Name.find("._omp_fn."));
  return shortFunctionName(demangle(std::string(
      Name.substr(0, Name.find("." + std::string(llvm_names::Outlined))))));
}

std::string functionName(Dwarf_Die Function) {
  // flang's is named main in any case.
  if (dwarf_hasattr_integrate(&Function, DW_AT_main_subprogram))
    return "main";
  const std::string_view Linker = stringOf(Function, DW_AT_linkage_name);
  const bool Mangled = Linker.starts_with("_Z") || Linker.starts_with("_Q");
  return functionOfSymbol(Mangled ? Linker : nameOf(Function));
}

Place lineAt(Dwarf_Die Unit, Address Code) {
  Dwarf_Line *Row = dwarf_getsrc_die(&Unit, Code);
  int Line = 0, Column = 0;
  if (!Row || dwarf_lineno(Row, &Line) != 0 || dwarf_linecol(Row, &Column) != 0)
    return {};
  return {asCompiled(Unit, dwarf_linesrc(Row, nullptr, nullptr)),
          static_cast<unsigned>(Line),
          {},
          {},
          static_cast<unsigned>(Column)};
}

} // namespace

std::string sourceFile(Dwarf_Die Unit, std::uint64_t Index) {
  Dwarf_Files *Files = nullptr;
  if (dwarf_getsrcfiles(&Unit, &Files, nullptr) != 0)
    return {};
  return asCompiled(Unit, dwarf_filesrc(Files, Index, nullptr, nullptr));
}

std::vector<Place> placesAt(ObjectFile &File, Address Code) {
  std::vector<Place> Places(1);
  if (const auto Unit = File.unitAt(Code)) {
    Places[0] = lineAt(Unit->Skeleton, Code);
    const std::vector<Dwarf_Die> Scopes = File.scopesAt(Code);
    for (auto Scope = Scopes.rbegin(); Scope != Scopes.rend(); ++Scope) {
      if (tagOf(*Scope) == DW_TAG_lexical_block)
        continue;
      Places.back().Function = functionName(*Scope);
      if (tagOf(*Scope) != DW_TAG_inlined_subroutine)
        break;
      Places.push_back(
          {sourceFile(Unit->Skeleton,
                      numberOf(*Scope, DW_AT_call_file).value_or(0)),
           static_cast<unsigned>(numberOf(*Scope, DW_AT_call_line).value_or(0)),
           {},
           {},
           static_cast<unsigned>(
               numberOf(*Scope, DW_AT_call_column).value_or(0))});
    }
    // flang's main only calls the main program.
    if (Places.size() > 1 && Places.end()[-2].Function == "main" &&
        Places.back().Function == "main")
      Places.pop_back();
    for (Place &Call : Places)
      Call.Folder = stringOf(Unit->Skeleton, DW_AT_comp_dir);
  }
  if (Places.back().Function.empty())
    if (const auto Function = File.symbolAt(Code))
      Places.back().Function = functionOfSymbol(Function->LinkerName);
  return Places;
}

} // namespace ompxray
