// The JSON values that all report formats are made of.
#pragma once

#include <nlohmann/json.hpp>

namespace ompxray {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD. Without Indent, it is one line.
inline std::string textOf(const Json &Value, int Indent = -1) {
  return Value.dump(Indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace ompxray
