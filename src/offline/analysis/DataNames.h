// The names and lengths that one allocation has in the functions that a run
// went through. They hold for that run's calls, so only a run can prove them.
#pragma once

#include "offline/analysis/Lengths.h"

namespace ompxray {

class DataNames {
public:
  explicit DataNames(remedy::HeapArray Array) : Array(std::move(Array)) {}

  /// Takes in a list item, or a name, that means the data at the top of Where.
  void addItem(const std::string &Item, Frames Where);
  /// Takes in the name that the access at the top of Where has for the data.
  void addAccess(Frames Where);
  /// Takes in an expression for the number of all its elements.
  void addLength(const std::string &Length, Frames Where);
  /// Takes in what the allocation at that point was asked for.
  void addAllocator(const SourcePoint &Where);

  /// These give the likeliest first.
  std::vector<std::string> basesAt(Frames Where) const;
  std::vector<Spelling> lengthsAt(Frames Where, const std::string &Base) const;
  /// The known sections, or else the whole array.
  std::vector<Spelling> itemsAt(Frames Where) const;
  /// The containers that hold the data, each as "v." or "p->". No clause can
  /// name their elements.
  std::vector<std::string> containersAt(Frames Where) const;

private:
  struct Known {
    std::string Text;
    SourceStack Where;
    /// The finding's own access has that name.
    bool IsOfAccess = false;
  };

  /// Also those that call a function.
  std::vector<Spelling> allBasesAt(Frames Where) const;

  remedy::HeapArray Array;
  std::vector<Known> Items, Lengths;
};

/// The ways to write at the top of To what Text means at the top of From.
std::vector<Spelling> carry(const std::string &Text, Meaning Of, Frames From,
                            Frames To);

/// Whether a clause can have the item. None can call a function, as in
/// v.data().
bool isListItem(const std::string &Item, bool IsFortran);

/// Appends New unless All has the same words.
void addOnce(std::vector<Spelling> &All, Spelling New);

} // namespace ompxray
