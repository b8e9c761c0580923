// The source files that remedies refer to, with their outlines. Each file is
// read once and each unit parsed once, so all edits refer to one version.
#pragma once

#include "offline/analysis/SourcePoint.h"
#include "offline/fixes/Fix.h"
#include "offline/outline/ClangOutline.h"

#include <functional>

namespace ompxray {

class ProgramSources {
public:
  /// Tell gets a line for the user about each unit that clang cannot parse.
  ProgramSources(ClangTools Tools, std::function<void(std::string)> Tell)
      : Tools(std::move(Tools)), Tell(std::move(Tell)) {}

  /// Either a file, or why there is none.
  struct Opened {
    std::shared_ptr<const OutlinedFile> File;
    Obstacle Why = Obstacle::None;
  };
  /// Where is one of the remedy's places.
  Opened open(const Remedy &Of, const Place &Where);

  /// Why a file cannot be parsed with its new text, although it can with its
  /// old; empty if it can.
  std::string errorAfterEdits(const SourceFile &Old, const SourceFile &New);

private:
  /// Null if there is no clang.
  std::shared_ptr<const OutlinedUnit> outlineOf(const CompileUnit &Unit,
                                                const MovedFolder &Checkout);
  Obstacle addOutline(const Remedy &Of, const remedy::Source &Recorded,
                      OutlinedFile &Into);

  ClangTools Tools;
  std::function<void(std::string)> Tell;
  /// Also by the folder that the unit has moved from.
  std::map<std::pair<CompileUnit, std::string>,
           std::shared_ptr<const OutlinedUnit>>
      Units;
  /// By the file's recorded path and checksum, and the units around it.
  std::map<std::tuple<std::string, std::string, bool, std::vector<CompileUnit>>,
           Opened>
      Files;
  /// How the file at a path was parsed.
  std::map<std::string, std::pair<CompileUnit, MovedFolder>> Commands;
};

} // namespace ompxray
