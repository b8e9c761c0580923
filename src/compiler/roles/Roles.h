// What functions of the C and C++ libraries do with the memory that they are
// given. The plugins of both compilers read it, so it needs only POSIX.
#pragma once

#include <map>
#include <regex.h>
#include <span>
#include <string>
#include <string_view>

namespace ompxray::roles {

/// Whether all of Name matches. Pattern is a literal with an extended regular
/// expression.
inline bool matches(const char *Pattern, std::string_view Name) {
  thread_local std::map<const char *, regex_t> Compiled;
  const auto [Entry, IsNew] = Compiled.try_emplace(Pattern);
  if (IsNew)
    regcomp(&Entry->second, (std::string("^(") + Pattern + ")$").c_str(),
            REG_EXTENDED | REG_NOSUB);
  return regexec(&Entry->second, std::string(Name).c_str(), 0, nullptr, 0) == 0;
}

struct Function {
  /// A pattern.
  const char *Name;
  /// A letter for each argument, which its table explains.
  const char *Roles;
};

/// The roles of the first row that matches; empty if none does.
inline std::string_view rolesIn(std::span<const Function> Table,
                                std::string_view Name) {
  for (const auto &[Pattern, Roles] : Table)
    if (matches(Pattern, Name))
      return Roles;
  return "";
}

/// A function copies from C, writes to W, and does both with X. It fills F, as
/// far as its result says. It compares the two '='. The size is the product of
/// each n; F takes the result for the last. '-' is anything else.
inline constexpr Function LibraryFunctions[] = {
    {"write|pwrite(64)?|send(to)?", "-Cn"},
    {"read|pread(64)?|recv(from)?|__(read|pread|pread64|recv)_chk", "-Fn"},
    {"fwrite(_unlocked)?", "Cnn"},
    {"fread(_unlocked)?", "Fnn"},
    {"__fread_chk", "F-nn"},
    {"memcmp|bcmp", "==n"},
    {"memset|__memset_chk", "W-n"},
    {"qsort(_r)?", "Xnn"},
    // std::ostream::write and std::istream::read.
    {"_ZNSo5writeEPKcl", "-Cn"},
    {"_ZNSi4readEPcl", "-Wn"},
    {"_FortranAioOutputAscii", "-Cn"},
    {"_FortranAioInputAscii", "-Wn"},
};

inline std::string_view ofLibraryFunction(std::string_view LinkerName) {
  return rolesIn(LibraryFunctions, LinkerName);
}

} // namespace ompxray::roles
