// An offset in a source file, together with the outline around it.
#pragma once

#include "offline/outline/Outline.h"

#include <memory>
#include <set>

namespace ompxray {

struct OutlinedFile {
  SourceFile Source;
  std::uint64_t Checksum = 0;
  std::vector<FunctionOutline> Functions;
  /// As UnitOutline::Constants.
  std::set<std::string, std::less<>> Constants;
  /// The file was parsed without the flags that it was compiled with.
  bool FlagsAreGuessed = false;
};

struct SourceDirective;

struct SourcePoint {
  /// Empty if Where lies in no function that the file's outline has.
  static std::optional<SourcePoint> of(std::shared_ptr<const OutlinedFile> File,
                                       const Place &Where);

  const SourceFile &source() const { return File->Source; }
  unsigned line() const { return source().lineAt(At); }
  /// Another offset in the same function.
  SourcePoint at(std::size_t Other) const {
    return {File, Function, Other, Name};
  }
  SourcePoint in(const FunctionOutline &Other, std::size_t Offset) const {
    return {File, &Other, Offset, Name};
  }

  /// The innermost that holds the point, or null.
  const FunctionOutline::HostCode *hostCode() const;
  /// The target directives of the point's function.
  std::vector<SourceDirective> directives() const;
  /// The calls of that function in the same file.
  std::vector<std::pair<SourcePoint, const FunctionOutline::Call *>>
  calls() const;

  std::shared_ptr<const OutlinedFile> File;
  /// The innermost one around the point. Never null.
  const FunctionOutline *Function = nullptr;
  std::size_t At = 0;
  /// Of the file, as findings print it.
  std::string Name;
};

/// A target directive, and where it begins.
struct SourceDirective {
  const Directive *operator->() const { return &Region->Omp; }
  /// What the kernel does with a pointer or an array; null if it has no use.
  const FunctionOutline::ArrayUse *arrayUse(std::string_view Path) const;

  SourcePoint At;
  const FunctionOutline::Region *Region;
};

} // namespace ompxray
