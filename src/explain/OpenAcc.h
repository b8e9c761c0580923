// Our sentences are written in OpenMP's words. This puts them into OpenACC's.
#pragma once

#include <string>

namespace ompxray {

std::string inOpenAccWords(std::string Sentence);

} // namespace ompxray
