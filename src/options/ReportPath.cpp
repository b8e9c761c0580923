#include "options/ReportPath.h"

#include "support/Text.h"

#include <cstdlib>
#include <unistd.h>

namespace ompxray {
namespace {

std::int64_t mpiRank() {
  // Slurm comes last: under mpirun inside a job it numbers the daemons.
  for (const char *Name :
       {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"})
    if (const char *Text = std::getenv(Name))
      if (const auto Rank = parseInteger(Text))
        return *Rank;
  return 0;
}

} // namespace

std::string expandReportPath(std::string_view Pattern) {
  std::string Path;
  for (std::size_t At = 0; At < Pattern.size(); ++At) {
    const std::string_view Pair = Pattern.substr(At, 2);
    if (Pair == "%p")
      Path += std::to_string(getpid());
    else if (Pair == "%r")
      Path += std::to_string(mpiRank());
    else
      Path += Pattern[At];
    if (Pair == "%p" || Pair == "%r" || Pair == "%%")
      ++At;
  }
  return Path;
}

} // namespace ompxray
