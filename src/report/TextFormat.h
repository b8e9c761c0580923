// Findings and summaries for people to read.
#pragma once

#include "report/Summary.h"

namespace ompxray {

/// One line: "ompxray: " and Message.
std::string noticeText(std::string_view Message);

/// A notice with indented lines under it.
std::string listText(std::string_view Heading,
                     const std::vector<std::string> &Lines);

std::string findingText(const Finding &Found, bool Colour);
std::string summaryText(const Summary &Totals, bool Colour);

} // namespace ompxray
