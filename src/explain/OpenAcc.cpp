#include "explain/OpenAcc.h"

#include <string_view>

namespace ompxray {

std::string inOpenAccWords(std::string Sentence) {
  static constexpr std::pair<std::string_view, std::string_view> Phrases[] = {
#define OMPXRAY_PHRASE(OfOpenMp, OfOpenAcc) {OfOpenMp, OfOpenAcc},
#include "explain/OpenAcc.def"
  };
  const auto IsLetter = [](unsigned char Byte) {
    return std::isalnum(Byte) || Byte == '_';
  };
  for (const auto &[Old, New] : Phrases)
    for (std::size_t At = 0;
         (At = Sentence.find(Old, At)) != std::string::npos;) {
      const bool IsInWord =
          At && IsLetter(Old[0]) && IsLetter(Sentence[At - 1]);
      if (!IsInWord)
        Sentence.replace(At, Old.size(), New);
      At += IsInWord ? Old.size() : New.size();
    }
  return Sentence;
}

} // namespace ompxray
