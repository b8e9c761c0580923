#include "model/Launch.h"

#include <fmt/format.h>

namespace ompxray {

std::string pathOf(const Launch &L, const Argument &Item) {
  if (isCapture(Item.PassedAs) && Item.Parent != Argument::None) {
    const Argument &Closure = L.Arguments[Item.Parent];
    const std::string Holder = objectNameOf(L, Closure);
    if (Item.PassedAs == Route::ThisCapture)
      return Holder + ".this";
    if (Item.Declared)
      return Holder + "." + Item.Declared->Name;
    return Item.Name ? Holder + "." + Item.Name->Name
                     : fmt::format("{}, offset {}", Holder,
                                   Item.Base - Closure.Value);
  }
  if (Item.Name)
    return Item.Name->Name;
  if (Item.Declared)
    return Item.Declared->Name;
  if (L.Where->IsFortran)
    return "an unnamed variable";
  if (Item.Position != Argument::None)
    return fmt::format("argument {}", Item.Position + 1);
  return fmt::format("map item {}", Item.Ordinal + 1);
}

std::string objectNameOf(const Launch &L, const Argument &Item) {
  return Item.Declared && !isCapture(Item.PassedAs) ? Item.Declared->Name
                                                    : pathOf(L, Item);
}

} // namespace ompxray
