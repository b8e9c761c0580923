#include "options/MpiJob.h"

#include "support/Text.h"

#include <fstream>
#include <unistd.h>

namespace ompxray {
namespace {

std::optional<std::int64_t>
firstNumberIn(std::initializer_list<const char *> Variables) {
  for (const char *Name : Variables)
    if (const char *Text = std::getenv(Name))
      if (const auto Number = parseInteger(Text); Number >= 0)
        return Number;
  return std::nullopt;
}

/// PMIx and PALS do not tell a job's size. Slurm gives a batch script a rank
/// too, but only a step a size.
bool mayHaveOtherRanks() {
  if (const auto Size =
          firstNumberIn({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "FLUX_JOB_SIZE"}))
    return Size > 1;
  const auto StepSize = firstNumberIn({"SLURM_STEP_NUM_TASKS"});
  return mpiRank() > 0 || firstNumberIn({"FLUX_TASK_RANK", "PALS_RANKID"}) ||
         (StepSize
              ? StepSize > 1
              : firstNumberIn({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"})
                    .has_value());
}

/// Rounded down to a clock tick.
std::chrono::duration<double> ageOfParent() {
  constexpr std::size_t StartTimeAfterName = 20;
  std::string Status;
  std::getline(std::ifstream("/proc/" + std::to_string(getppid()) + "/stat"),
               Status);
  const auto Fields =
      split(std::string_view(Status).substr(Status.rfind(')') + 1), ' ');
  if (Fields.size() <= StartTimeAfterName)
    return {};
  timespec Uptime{};
  clock_gettime(CLOCK_BOOTTIME, &Uptime);
  const double Ticks = parseInteger(Fields[StartTimeAfterName]).value_or(0) + 1;
  return std::chrono::duration<double>(Uptime.tv_sec + Uptime.tv_nsec / 1e9 -
                                       Ticks / sysconf(_SC_CLK_TCK));
}

} // namespace

// Slurm comes last: under mpirun inside a job it numbers the daemons.
std::optional<std::int64_t> mpiRank() {
  return firstNumberIn({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                        "FLUX_TASK_RANK", "PALS_RANKID", "SLURM_PROCID"});
}

bool isInUseByOtherRanks(const std::filesystem::path &File) {
  if (!mayHaveOtherRanks())
    return false;
  std::error_code Missing;
  const auto Changed = last_write_time(File, Missing);
  return !Missing && std::chrono::file_clock::now() - Changed < ageOfParent();
}

} // namespace ompxray
