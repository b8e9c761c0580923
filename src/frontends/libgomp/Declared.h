// The units that the GCC plugin has compiled, and the program's `declare
// target` and `declare create` variables. On the CPU device, only rebuilt
// kernels can be led to a copy of such a variable.
#pragma once

#include "GccHooks.h"
#include "support/Address.h"

#include <atomic>
#include <span>

namespace ompxray::gomp {

/// What a plugin tells libgomp of a function or a variable of an image.
struct AddressPair {
  Address Begin, End;
};

/// Each rebuilt unit calls it before the program's own constructors.
void addRebuiltUnit(std::span<const gcc::DeclaredVariable> Variables,
                    bool AccessesBytes);
bool hasRebuiltUnits();
/// Whether a rebuilt kernel may access less than a word.
bool hasByteAccesses();

/// Whether a unit that was not rebuilt has such variables.
bool hasUnknownDeclaredVariables();

/// The program registers Image, which a GPU's compiler has made.
void addImage(const void *HostTable, const void *Image);

/// For the CPU device: fills a table that libgomp frees, and returns its
/// length.
std::size_t loadDeclaredVariables(int DeviceNumber, const void *Image,
                                  AddressPair *&Table,
                                  void *(*Allocate)(std::size_t));

/// Table is what a device has answered for Image.
void announceDeclaredVariables(int DeviceNumber, const void *Image,
                               const AddressPair *Table);

/// False spares a kernel the search. It takes no lock.
bool mayBeDeclared(Address Host);
/// From such a variable to its copy on a CPU device; 0 unless Host lies in one.
Address distanceToCopyOf(int DeviceNumber, Address Host);

} // namespace ompxray::gomp
