// Finds a place of the running program in its source, and in its outline.
#pragma once

#include "fixes/Directive.h"
#include "fixes/Outline.h"
#include "symbols/Symbols.h"

#include <memory>

namespace ompxray {

struct OutlinedFile {
  SourceFile Source;
  /// Empty for C and C++ that was not rebuilt.
  std::vector<FunctionOutline> Functions;
  /// It has changed since the program was compiled.
  bool IsNewer = false;
};

struct Spot {
  const SourceFile &source() const { return File->Source; }
  unsigned line() const { return source().lineAt(At); }
  /// Another offset in the same function.
  Spot at(std::size_t Other) const { return {File, Function, Other, Name}; }
  Spot in(const FunctionOutline &Other, std::size_t Offset) const {
    return {File, &Other, Offset, Name};
  }

  // These are null, or empty, without an outline.
  /// The innermost one that holds it.
  const FunctionOutline::Run *run() const;
  /// The one that begins on its line.
  const FunctionOutline::Region *region() const;
  const FunctionOutline::ArrayUse *arrayUse(std::string_view Path) const;
  /// The function's target directives.
  std::vector<std::pair<Spot, Directive>> directives() const;
  /// The calls of its function in the same file.
  std::vector<std::pair<Spot, const FunctionOutline::Call *>> calls() const;

  std::shared_ptr<const OutlinedFile> File;
  /// The innermost one around it; may be null.
  const FunctionOutline *Function = nullptr;
  std::size_t At = 0;
  /// Of the file, as findings print it.
  std::string Name;
};

/// Empty if the file cannot be read. Code is an address in a binary that may
/// have its outline. Each file is read once, so edits all refer to one version.
std::optional<Spot> spotOf(Symbols &Program, const Place &Where, Address Code);

} // namespace ompxray
