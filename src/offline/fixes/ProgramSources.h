// The source files that remedies refer to, with their outlines. Each file is
// read once and each unit parsed once, so all edits refer to one version.
#pragma once

#include "offline/fixes/Fix.h"
#include "offline/fixes/SourcePoint.h"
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

private:
  const std::optional<UnitOutline> &outlineOf(const CompileUnit &Unit,
                                              const MovedFolder &Checkout);
  Obstacle addOutline(const Remedy &Of, const remedy::Source &Recorded,
                      OutlinedFile &Into);

  ClangTools Tools;
  std::function<void(std::string)> Tell;
  /// Also by the folder that the unit has moved from.
  std::map<std::pair<CompileUnit, std::string>, std::optional<UnitOutline>>
      Units;
  /// By the file's recorded path and checksum, and the units around it.
  std::map<std::tuple<std::string, std::string, bool, std::vector<CompileUnit>>,
           Opened>
      Files;
};

} // namespace ompxray
