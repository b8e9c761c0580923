#include "model/Finding.h"

#include <fmt/format.h>

namespace ompxray {

std::string identityOf(const Finding &Found) {
  return fmt::format("{} {} {} {} {} {}", nameOf(Found.Kind),
                     nameOf(Found.Level), Found.Variable,
                     phraseOf(Found.Location), phraseOf(Found.Caller),
                     Found.Title);
}

} // namespace ompxray
