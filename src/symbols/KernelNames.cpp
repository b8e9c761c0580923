#include "symbols/KernelNames.h"

#include "support/Demangle.h"
#include "support/Text.h"
#include "symbols/LlvmNames.h"

namespace ompxray {
namespace {

/// Without what ptxas and LLVM add to a copy of a function: "$kernel$f",
/// "f_$_internalized", "f.intern.1".
std::string_view originalOf(std::string_view Name) {
  Name = Name.substr(0, std::min(Name.find("_$_"), Name.find('.')));
  // clang has a $ in the name of a lambda.
  return Name.starts_with('$') ? Name.substr(Name.rfind('$') + 1) : Name;
}

} // namespace

Place parseKernelName(std::string_view Name) {
  constexpr std::string_view Prefix = llvm_names::KernelPrefix;
  if (!Name.starts_with(Prefix))
    return {};
  Name.remove_prefix(Prefix.size());
  for (int Id = 0; Id < 2; ++Id)
    Name.remove_prefix(Name.find('_') + 1);
  const std::size_t Suffix = Name.rfind("_l");
  if (Suffix == std::string_view::npos)
    return {};
  // A second region on one line has "_1" after the line.
  const auto Line = parseInteger(split(Name.substr(Suffix + 2), '_')[0]);
  return {{},
          static_cast<unsigned>(Line.value_or(0)),
          shortFunctionName(demangle(std::string(Name.substr(0, Suffix))))};
}

std::string describeDeviceFunction(std::string_view LinkerName,
                                   const std::string &File) {
  const std::size_t Outlined = LinkerName.find(llvm_names::Outlined, 3);
  const bool IsOutlined = Outlined != std::string_view::npos;
  std::string_view Name =
      originalOf(IsOutlined ? LinkerName.substr(0, Outlined - 1) : LinkerName);
  Name = Name.substr(0, Name.find(llvm_names::DebugSuffix));
  const std::string Prefix = IsOutlined ? "parallel region of " : "";
  const Place Region = parseKernelName(Name);
  if (!Region.Line)
    return Prefix + demangle(std::string(Name));
  return Prefix + "target region in " + Region.Function +
         (File.empty() ? " at line " : " at " + File + ":") +
         std::to_string(Region.Line);
}

std::vector<std::string> parameterTypesIn(const std::string &LinkerName) {
  const std::string Text = demangle(std::string(originalOf(LinkerName)));
  std::vector<std::string> Types;
  if (!Text.ends_with(')'))
    return Types;
  int Depth = 0;
  for (std::size_t End = Text.size() - 1, At = End; At-- > 0 && Depth >= 0;) {
    const char Letter = Text[At];
    Depth +=
        (Letter == ')' || Letter == '>') - (Letter == '(' || Letter == '<');
    if (Depth > 0 || (Depth == 0 && Letter != ','))
      continue;
    const std::size_t Begin = At + (Letter == ',' ? 2 : 1);
    if (Begin < End)
      Types.insert(Types.begin(), Text.substr(Begin, End - Begin));
    End = At;
  }
  return Types;
}

} // namespace ompxray
