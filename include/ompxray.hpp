// The C++ face of ompxray.h, for C++14 and later. Where the C function returns
// an error, these give an empty or unknown result.
#ifndef OMPXRAY_HPP
#define OMPXRAY_HPP

#include "ompxray.h"

#include <memory>
#include <string>
#include <vector>

// The library finds a closure's type through its caller's debug information, so
// that frame has to exist, and stay apart from its look-alikes.
#ifdef OMPXRAY_DISABLE
#define OMPXRAY_OWN_FRAME inline
#else
#define OMPXRAY_OWN_FRAME __attribute__((noinline))
#endif

namespace ompx {

using mapping = ompx_mapping_t;
using pointer_info = ompx_pointer_info_t;
using symbol = ompx_symbol_t;
using unmapped_section = ompx_unmapped_section_t;

struct place {
  std::string file;
  std::string function;
  unsigned line;
};

struct related_place {
  std::string role;
  place where;
};

/// A copy of an ompx_finding_t that owns its strings.
struct finding {
  std::string kind;
  ompx_severity_t severity;
  std::string variable;
  int device;
  const void *address;
  place location;
  std::vector<related_place> related;
  std::string message;
  std::string fix;
};

namespace detail {

inline place copy(const ompx_place_t &from) {
  return {from.file, from.function, from.line};
}

inline void collect(const ompx_finding_t *from, void *findings) {
  finding found{from->kind,   from->severity, from->variable,
                from->device, from->address,  copy(from->location),
                {},           from->message,  from->fix};
  for (size_t i = 0; i < from->related_count; i++)
    found.related.push_back(
        {from->related[i].role, copy(from->related[i].place)});
  static_cast<std::vector<finding> *>(findings)->push_back(std::move(found));
}

/// Asks again when another thread has made the list longer meanwhile.
template <class Entry, class Fill> std::vector<Entry> list(Fill fill) {
  std::vector<Entry> entries;
  for (;;) {
    const int count = fill(entries.data(), entries.size());
    const size_t needed = count < 0 ? 0 : static_cast<size_t>(count);
    const bool fitted = needed <= entries.size();
    entries.resize(needed);
    if (fitted)
      return entries;
    entries[0].struct_size = sizeof(Entry);
  }
}

/// Keeps the call before it from becoming a jump.
inline void keep_frame() {
#ifndef OMPXRAY_DISABLE
  __asm__ __volatile__("" ::: "memory");
#endif
}

} // namespace detail

inline std::vector<mapping> mappings(int device = OMPX_ALL_DEVICES) {
  return detail::list<mapping>([device](mapping *into, size_t capacity) {
    return ompx_get_mappings(device, into, capacity);
  });
}

inline std::vector<unmapped_section> unmapped_sections() {
  return detail::list<unmapped_section>(ompx_get_unmapped_sections);
}

inline pointer_info query(const void *pointer,
                          int device = OMPX_DEFAULT_DEVICE) {
  pointer_info info{
      sizeof info, OMPX_POINTER_UNKNOWN, 0, -1, nullptr, nullptr, 0,
      "",          {"", "", 0}};
  ompx_query_pointer(pointer, device, &info);
  return info;
}

inline symbol symbolize(const void *address, int device = OMPX_DEFAULT_DEVICE) {
  symbol found{sizeof found, OMPX_SYMBOL_UNKNOWN, "unknown", "", nullptr, 0, 0,
               "",           {"", "", 0}};
  ompx_symbolize_device_address(address, device, &found);
  return found;
}

/// Declares findings of a kind, or of all kinds, to be meant on size bytes.
inline bool ignore_range(const void *address, std::size_t size,
                         const char *kind = nullptr) {
  return ompx_ignore_range(address, size, kind) == 0;
}

/// Has reports call size bytes by a name.
inline bool name_range(const void *address, std::size_t size,
                       const char *name) {
  return ompx_name_range(address, size, name) == 0;
}

/// The warnings and errors that a launch of closure would get; it is empty for
/// correct code. closure can also be a functor or any other object.
template <class Closure>
OMPXRAY_OWN_FRAME std::vector<finding>
validate_captures(const Closure &closure, int device = OMPX_DEFAULT_DEVICE) {
  std::vector<finding> findings;
  ompx_validate_captures(std::addressof(closure), sizeof closure, "closure",
                         device, detail::collect, &findings);
  detail::keep_frame();
  return findings;
}

/// Lists every capture with its name, type and value.
template <class Closure>
OMPXRAY_OWN_FRAME void print_captures(const Closure &closure,
                                      FILE *stream = stdout,
                                      int device = OMPX_DEFAULT_DEVICE) {
  ompx_print_captures(stream, std::addressof(closure), sizeof closure,
                      "closure", device);
  detail::keep_frame();
}

} // namespace ompx

#undef OMPXRAY_OWN_FRAME

#endif // OMPXRAY_HPP
