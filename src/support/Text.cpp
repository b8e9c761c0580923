#include "support/Text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <fmt/format.h>

namespace ompxray {

std::string countOf(std::uint64_t Count, std::string_view Singular,
                    std::string_view Plural) {
  if (Count != 1 && !Plural.empty())
    return fmt::format("{} {}", Count, Plural);
  return fmt::format("{} {}{}", Count, Singular, Count == 1 ? "" : "s");
}

std::string sizeText(std::uint64_t Bytes) {
  constexpr std::array Units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const unsigned Power = (std::bit_width(Bytes | 1) - 1) / 10;
  return fmt::format("{:.{}f} {}",
                     static_cast<double>(Bytes) /
                         (std::uint64_t{1} << 10 * Power),
                     Power ? 1 : 0, Units[Power]);
}

std::string timeText(double Seconds) {
  return Seconds < 0.1 ? fmt::format("{:.2f} ms", Seconds * 1000)
                       : fmt::format("{:.2f} s", Seconds);
}

std::string printable(std::string_view Text) {
  // fmt also adds quotes, and escapes the quotes and backslashes inside.
  const std::string Quoted = fmt::format("{:?}", Text);
  std::string Plain;
  for (std::size_t At = 1; At + 1 < Quoted.size(); ++At) {
    if (Quoted[At] == '\\' && (Quoted[At + 1] == '"' || Quoted[At + 1] == '\\'))
      ++At;
    Plain += Quoted[At];
  }
  return Plain;
}

std::string excerpt(std::string_view Text) {
  constexpr std::size_t Longest = 200;
  return Text.size() <= Longest ? std::string(Text)
                                : std::string(Text.substr(0, Longest)) + "...";
}

std::string lowercase(std::string_view Text) {
  std::string Result(Text);
  std::ranges::transform(Result, Result.begin(), [](unsigned char Letter) {
    return static_cast<char>(std::tolower(Letter));
  });
  return Result;
}

std::vector<std::string_view> split(std::string_view Text, char Separator) {
  std::vector<std::string_view> Parts;
  for (std::size_t End = 0; End != std::string_view::npos;) {
    End = Text.find(Separator);
    Parts.push_back(Text.substr(0, End));
    Text.remove_prefix(std::min(Parts.back().size() + 1, Text.size()));
  }
  return Parts;
}

std::optional<std::int64_t> parseInteger(std::string_view Text) {
  std::int64_t Value = 0;
  const auto [End, Error] = std::from_chars(Text.begin(), Text.end(), Value);
  if (Error != std::errc() || End != Text.end())
    return std::nullopt;
  return Value;
}

} // namespace ompxray
