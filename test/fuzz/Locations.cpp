// The strings in which compilers name places, variables and functions.
#include "Fuzz.h"
#include "frontends/libomptarget/abi/SourceStrings.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "symbols/KernelNames.h"

static void fuzz(std::string_view Input) {
  using namespace ompxray;
  require(parseLocation(Input).File.size() <= Input.size());
  if (const auto Item = parseItemName(Input))
    require(!Item->Name.empty() &&
            Item->Name.starts_with(outermostObject(Item->Name)));
  require(printable(describeDeviceFunction(Input, "a.c")).find('\n') ==
          std::string::npos);
  require(shortFunctionName(Input).empty() ==
          Input.substr(0, Input.find(" [clone")).empty());
  for (const std::string &Type : parameterTypesIn(std::string(Input)))
    require(!Type.empty());
}
