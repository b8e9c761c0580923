// Small operations on the words that users type and read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ompxray {

/// "1 launch", "2 launches". Plural defaults to Singular with an "s".
std::string countOf(std::uint64_t Count, std::string_view Singular,
                    std::string_view Plural = {});

/// "512 B", "1.5 MiB"
std::string sizeText(std::uint64_t Bytes);
/// "0.35 ms", "12.4 s"
std::string timeText(double Seconds);

/// Text with control characters and invalid UTF-8 written as escapes, so that
/// a name can neither break a line nor drive a terminal.
std::string printable(std::string_view Text);

/// The start of a text that a message quotes, with "..." if there is more.
std::string excerpt(std::string_view Text);

std::string lowercase(std::string_view Text);

/// Keeps empty parts.
std::vector<std::string_view> split(std::string_view Text, char Separator);

/// Empty unless all of Text is a decimal number.
std::optional<std::int64_t> parseInteger(std::string_view Text);

} // namespace ompxray
