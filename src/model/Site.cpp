#include "model/Site.h"

#include <fmt/format.h>

namespace ompxray {

std::string phraseOf(const Place &Where) {
  if (!Where.File.empty())
    return Where.Line ? fmt::format("at {}:{}", Where.File, Where.Line)
                      : "in " + Where.File;
  if (Where.Function.empty())
    return "at an unknown place";
  return Where.Line
             ? fmt::format("at line {} of {}", Where.Line, Where.Function)
             : "in " + Where.Function;
}

} // namespace ompxray
