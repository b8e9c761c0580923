// What a process becomes in order to stand in for a program that it has
// started. The exec ends its other threads, and frees its memory and its GPUs.
//
// Usage, by the library only: ompxray-stand-in CHILD NEWS
#include "support/Text.h"
#include "verdict/StandIn.h"

int main(int Count, char **Arguments) {
  using namespace ompxray;
  const auto Child = Count == 3 ? parseInteger(Arguments[1]) : std::nullopt;
  const auto News = Count == 3 ? parseInteger(Arguments[2]) : std::nullopt;
  if (Child <= 0 || !News)
    return EXIT_FAILURE;
  standInFor(static_cast<pid_t>(*Child),
             {optionsFromEnvironment(), static_cast<unsigned>(*News)});
}
