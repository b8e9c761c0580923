// Fills the gaps in what flang says about its directives. Call these with no
// lock held.
#pragma once

#include "frontends/libomptarget/Catalog.h"
#include "frontends/libomptarget/abi/RawMapItem.h"

namespace ompxray {

/// For a directive that runs for the first time, with these items. It leaves
/// those of other compilers alone.
void completeFortranDirective(DirectiveInfo &Directive,
                              std::span<const RawMapItem> Items,
                              void *const *ItemNames);

/// For a new mapping of one of Items.
void completeFortranMapping(Allocation &Mapping,
                            std::span<const RawMapItem> Items);

/// Sets Variable::DescriptorOffset, if a mapper's component is data that the
/// owner only points to.
void markComponent(RawMapItem &Component, const RawMapItem &Owner);

} // namespace ompxray
