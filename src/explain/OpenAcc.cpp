#include "explain/OpenAcc.h"

#include <string_view>

namespace ompxray {

std::string inOpenAccWords(std::string Sentence) {
  static constexpr std::pair<std::string_view, std::string_view> Phrases[] = {
#define OMPXRAY_PHRASE(OfOpenMp, OfOpenAcc) {OfOpenMp, OfOpenAcc},
#include "explain/OpenAcc.def"
  };
  for (const auto &[Old, New] : Phrases)
    for (std::size_t At = 0; (At = Sentence.find(Old, At)) != std::string::npos;
         At += New.size())
      Sentence.replace(At, Old.size(), New);
  return Sentence;
}

} // namespace ompxray
