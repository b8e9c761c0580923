// An offset in a source file, together with the outline around it.
#pragma once

#include "offline/analysis/Effects.h"

#include <memory>

namespace ompxray {

struct OutlinedFile {
  SourceFile Source;
  std::uint64_t Checksum = 0;
  /// Never null.
  std::shared_ptr<const OutlinedUnit> Unit;
};

struct SourceDirective;

struct SourcePoint {
  /// Empty if Where lies in no function that the file's outline has.
  static std::optional<SourcePoint> of(std::shared_ptr<const OutlinedFile> File,
                                       const Place &Where);

  const SourceFile &source() const { return File->Source; }
  const OutlinedUnit &unit() const { return *File->Unit; }
  bool isFortran() const { return source().IsFortran; }
  unsigned line() const { return source().lineAt(At); }
  /// Another offset in the same function.
  SourcePoint at(std::size_t Other) const {
    return {File, Function, Other, Name};
  }
  /// Other is in the same file.
  SourcePoint in(const FunctionOutline &Other, std::size_t Offset) const {
    return {File, &Other, Offset, Name};
  }
  /// Also where two units have outlined it.
  bool isInFunctionOf(const SourcePoint &Other) const {
    return Function->Path == Other.Function->Path &&
           Function->Body.Where.Begin == Other.Function->Body.Where.Begin;
  }

  /// The statements that hold the point, from the function's body inwards.
  std::vector<const Statement *> statements() const;
  /// The variable that a name means here; null for a global or a member.
  const FunctionOutline::Local *local(std::string_view Name) const;
  /// The target directives of the point's function.
  std::vector<SourceDirective> directives() const;
  /// Those of its whole file.
  std::vector<SourceDirective> directivesOfFile() const;
  /// The calls of its function in the same file.
  std::vector<std::pair<SourcePoint, const Call *>> calls() const;
  /// Whether those are all that there are.
  bool seesAllCalls() const;

  std::shared_ptr<const OutlinedFile> File;
  /// The innermost one around the point. Never null.
  const FunctionOutline *Function = nullptr;
  std::size_t At = 0;
  /// Of the file, as findings print it.
  std::string Name;
};

/// A point, then the calls that have led to it. Frames may be missing.
using SourceStack = std::vector<SourcePoint>;
using Frames = std::span<const SourcePoint>;

/// Top in place of the first of Others.
SourceStack withTop(const SourcePoint &Top, Frames Others);

/// The calls in the point's function of any function with that name.
std::vector<std::pair<SourcePoint, const Call *>>
callsIn(const SourcePoint &Caller, std::string_view Name);

/// An OpenMP directive, and where it begins.
struct SourceDirective {
  const Directive *operator->() const { return &Step->Omp; }
  /// What the kernel does with a pointer or an array; null if it has no use.
  const ArrayUse *arrayUse(std::string_view Path) const;

  SourcePoint At;
  const Statement *Step;
};

} // namespace ompxray
