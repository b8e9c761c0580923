#include "options/ReportPath.h"

#include "options/MpiJob.h"

#include <unistd.h>

namespace ompxray {
std::string expandReportPath(std::string_view Pattern) {
  std::string Path;
  for (std::size_t At = 0; At < Pattern.size(); ++At) {
    const std::string_view Pair = Pattern.substr(At, 2);
    if (Pair == "%p")
      Path += std::to_string(getpid());
    else if (Pair == "%r")
      Path += std::to_string(mpiRank().value_or(0));
    else
      Path += Pattern[At];
    if (Pair == "%p" || Pair == "%r" || Pair == "%%")
      ++At;
  }
  return Path;
}

bool hasPlaceholder(std::string_view Pattern, char Letter) {
  for (std::size_t At = 0; At + 1 < Pattern.size(); ++At)
    if (Pattern[At] == '%' && Pattern[++At] == Letter)
      return true;
  return false;
}

} // namespace ompxray
