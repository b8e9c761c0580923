// Findings and summaries for people to read.
#pragma once

#include "report/Summary.h"

#include <span>

namespace ompxray {

bool wantsColour(int Descriptor);

/// One line: "ompxray: " and Message.
std::string noticeText(std::string_view Message);

/// A notice with indented lines under it.
std::string listText(std::string_view Heading,
                     const std::vector<std::string> &Lines);

/// "density at grid.c:12 [unmapped-member]"
std::string headlineOf(const Diagnostic &Found);

std::string findingText(const Diagnostic &Found, bool Colour);
/// A line for each variable among findings that share a cause, with its places.
std::vector<std::string> followerLines(std::span<const Diagnostic> Followers);
std::string summaryText(const Summary &Totals, bool Colour);

/// Any of the above, with the rank on each line that is not indented.
std::string withRank(std::string_view Text, std::int64_t Rank);

} // namespace ompxray
