// Turns lifetimes into directives and clauses, in the style of their files.
#pragma once

#include "offline/port/Insertions.h"
#include "offline/port/Lifetime.h"

namespace ompxray::port {

class DirectiveWriter {
public:
  /// All are those that it will be given.
  DirectiveWriter(const WholeProgram &Program, const Spots &Places,
                  std::span<Lifetime *const> All);

  /// Returns whether it needs any edit. It must outlive this.
  bool add(const Lifetime &During);
  Patch finish();

  /// How many it has written or changed.
  std::size_t Directives = 0;

private:
  /// The list items of one directive by their map types or clauses, each in the
  /// order in which it came.
  struct ItemLists {
    void add(const std::string &Type, const std::string &Named);
    std::string clauses(const char *Form) const;

    std::vector<std::pair<std::string, std::string>> All;
  };
  struct Planned {
    Spot Where;
    ItemLists Items;
    /// Of a region: its last statement.
    const Step *Last = nullptr;
    /// Of an exit: kernels may still be running.
    bool Waits = false;
  };
  struct KernelChange {
    const Step *Kernel;
    ItemLists Added;
    /// New map types of the items that it has, by their offsets.
    std::map<std::size_t, std::string> Retyped;
  };

  bool addClauses(const Lifetime &During);
  bool canBeRegion(const Lifetime &During) const;
  void write(const KernelChange &Change);

  Insertions Text;
  std::map<std::pair<std::pair<Written, bool>, Transfer::Kind>, Planned> Alone;
  std::map<std::pair<Written, Written>, Planned> Regions;
  std::map<Written, KernelChange> Kernels;
  /// These get `enter data` and `exit data` anyway, which others can share.
  std::set<std::pair<Written, Written>> Unstructured;
};

} // namespace ompxray::port
