// Reads libomptarget's own dump, the oracle for ompxray's table.
#pragma once

#include <cinttypes>
#include <cstring>
#include <ompxray.h>
#include <set>
#include <string>
#include <sys/mman.h>
#include <tuple>
#include <unistd.h>
#include <vector>

extern "C" void ompx_dump_mapping_tables(); // NOLINT: the runtime's name

// Device, host, target, size, dynamic count, hold count.
using Row = std::tuple<int, uintptr_t, uintptr_t, size_t, uint64_t, uint64_t>;

inline std::set<Row> stockTable() {
  fflush(stdout);
  const int file = memfd_create("dump", 0), saved = dup(STDOUT_FILENO);
  dup2(file, STDOUT_FILENO);
  ompx_dump_mapping_tables();
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);

  std::set<Row> rows;
  FILE *text = fdopen(file, "r");
  fseek(text, 0, SEEK_SET);
  for (char line[1024], refs[16]; fgets(line, sizeof line, text);) {
    Row row;
    auto &[device, host, target, size, dynamic, hold] = row;
    if (sscanf(line, "%*s device %d info: 0x%lx 0x%lx %zu %15s %lu", &device,
               &host, &target, &size, refs, &hold) != 6)
      continue;
    dynamic = strcmp(refs, "INF") == 0 ? OMPX_INFINITE_REFS : std::stoul(refs);
    rows.insert(row);
  }
  fclose(text);
  return rows;
}

inline std::set<Row> ourTable() {
  std::vector<ompx_mapping_t> all(
      ompx_get_mappings(OMPX_ALL_DEVICES, nullptr, 0),
      {sizeof(ompx_mapping_t)});
  ompx_get_mappings(OMPX_ALL_DEVICES, all.data(), all.size());
  std::set<Row> rows;
  for (const ompx_mapping_t &m : all)
    rows.emplace(m.device, reinterpret_cast<uintptr_t>(m.host),
                 reinterpret_cast<uintptr_t>(m.target), m.size, m.dynamic_refs,
                 m.hold_refs);
  return rows;
}
