#include "support/Subprocess.h"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ompxray {

std::vector<char *> argumentsOf(std::vector<std::string> &Command) {
  std::vector<char *> Arguments(Command.size() + 1);
  std::ranges::transform(Command, Arguments.begin(),
                         [](std::string &Word) { return Word.data(); });
  return Arguments;
}

ProgramOutput outputOf(std::vector<std::string> Command) {
  std::array<int, 2> Pipe{};
  if (pipe2(Pipe.data(), O_CLOEXEC) != 0)
    return {.Error = errno};
  posix_spawn_file_actions_t Redirect;
  posix_spawn_file_actions_init(&Redirect);
  posix_spawn_file_actions_adddup2(&Redirect, Pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Redirect, Pipe[1], STDERR_FILENO);
  pid_t Child = 0;
  ProgramOutput Output{
      .Error = posix_spawnp(&Child, Command[0].c_str(), &Redirect, nullptr,
                            argumentsOf(Command).data(), environ)};
  posix_spawn_file_actions_destroy(&Redirect);
  close(Pipe[1]);
  std::array<char, 1 << 14> Buffer{};
  for (ssize_t Count = 0;
       (Count = read(Pipe[0], Buffer.data(), Buffer.size())) > 0;)
    Output.Text.append(Buffer.data(), Count);
  close(Pipe[0]);
  if (!Output.Error)
    waitpid(Child, nullptr, 0);
  return Output;
}

} // namespace ompxray
