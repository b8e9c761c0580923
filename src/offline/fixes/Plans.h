// The plan for each kind of remedy, and the steps that several share.
#pragma once

#include "offline/fixes/FixBuilder.h"

namespace ompxray {

void plan(FixBuilder &Edits, const remedy::MapPointer &Facts);
void plan(FixBuilder &Edits, const remedy::KeepAttached &Facts);
void plan(FixBuilder &Edits, const remedy::DeclareDevicePointer &Facts);
void plan(FixBuilder &Edits, const remedy::LaunchOnDataDevice &Facts);

void plan(FixBuilder &Edits, const remedy::ShortenSection &Facts);
void plan(FixBuilder &Edits, const remedy::WidenToItem &Facts);
void plan(FixBuilder &Edits, const remedy::WidenToArray &Facts);

void plan(FixBuilder &Edits, const remedy::SendToDevice &Facts);
void plan(FixBuilder &Edits, const remedy::KeepHostValues &Facts);

void plan(FixBuilder &Edits, const remedy::FetchResult &Facts);
void plan(FixBuilder &Edits, const remedy::DropCopyBack &Facts);
void plan(FixBuilder &Edits, const remedy::ReverseUpdate &Facts);
void plan(FixBuilder &Edits, const remedy::UpdateBeforeRelease &Facts);
void plan(FixBuilder &Edits, const remedy::WaitForTask &Facts);
void plan(FixBuilder &Edits, const remedy::ReturnScalar &Facts);

void plan(FixBuilder &Edits, const remedy::UnmapBeforeFree &Facts);
void plan(FixBuilder &Edits, const remedy::UnmapBeforeReturn &Facts);

void plan(FixBuilder &Edits, const remedy::MapAroundLoop &Facts);
void plan(FixBuilder &Edits, const remedy::DropItem &Facts);
void plan(FixBuilder &Edits, const remedy::DropWastedCopy &Facts);

/// The section that Item of Maps has mapped, as it must be written at To.
std::optional<std::string> sectionAt(const SourceDirective &Maps,
                                     ClauseItem Item, const SourcePoint &To);
/// "target update from(a[0:n]) device(d)", for Mapping as it must be written at
/// To. Start is "target update from(", or any other text before the item.
std::optional<std::string> directiveFor(FixBuilder &Edits,
                                        const remedy::Mapping &Mapping,
                                        const SourcePoint &To,
                                        std::string_view Start);
/// Whether the point is in code that offloads nothing. A call into another unit
/// counts only if the kernel at Launch is in this one.
bool isHostOnly(FixBuilder &Edits, const SourcePoint &Where,
                const Place &Launch);
/// A new directive in a file with nowait constructs is for review.
void noteDeferredWork(FixBuilder &Edits, const SourcePoint &Where);

enum class IfHostIsUnset : bool { Review, Leave };
/// Makes the directive that created a mapping copy it to the device.
void copyInWhenMapped(FixBuilder &Edits, const remedy::Mapping &Mapping,
                      IfHostIsUnset Then = IfHostIsUnset::Review);

} // namespace ompxray
