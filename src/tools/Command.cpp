#include "tools/Command.h"

#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "support/Subprocess.h"

#include <cstring>
#include <fmt/format.h>
#include <unistd.h>

namespace ompxray {

void fail(int Status, std::string_view Message) {
  writeToStderr(noticeText(Message));
  std::exit(Status);
}

void failToRun(const std::string &Program, int Error) {
  fail(Error == ENOENT ? NotFound : CannotExecute,
       fmt::format("cannot run {}: {}", Program, std::strerror(Error)));
}

std::filesystem::path libraryFolder() {
  return std::filesystem::read_symlink("/proc/self/exe")
             .parent_path()
             .parent_path() /
         "lib";
}

void become(Words Command) {
  execvp(Command[0].c_str(), argumentsOf(Command).data());
  failToRun(Command[0], errno);
}

} // namespace ompxray

int main(int Count, char **Arguments) {
  try {
    return ompxray::runCommand(Count, Arguments);
  } catch (const std::exception &Failure) {
    ompxray::fail(ompxray::CannotExecute, Failure.what());
  }
}
