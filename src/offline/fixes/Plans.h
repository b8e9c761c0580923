// The plan for each kind of remedy, and the steps that several share.
#pragma once

#include "offline/fixes/MappedData.h"

namespace ompxray {

void plan(Plan &Ways, const remedy::MapPointer &Facts);
void plan(Plan &Ways, const remedy::MapSection &Facts);
void plan(Plan &Ways, const remedy::KeepAttached &Facts);
void plan(Plan &Ways, const remedy::DeclareDevicePointer &Facts);
void plan(Plan &Ways, const remedy::LaunchOnDataDevice &Facts);

void plan(Plan &Ways, const remedy::ShortenSection &Facts);
void plan(Plan &Ways, const remedy::WidenToItem &Facts);
void plan(Plan &Ways, const remedy::WidenToArray &Facts);

void plan(Plan &Ways, const remedy::SendToDevice &Facts);
void plan(Plan &Ways, const remedy::KeepHostValues &Facts);

void plan(Plan &Ways, const remedy::FetchResult &Facts);
void plan(Plan &Ways, const remedy::DropCopyBack &Facts);
void plan(Plan &Ways, const remedy::ReverseUpdate &Facts);
void plan(Plan &Ways, const remedy::UpdateBeforeRelease &Facts);

void plan(Plan &Ways, const remedy::ReturnScalar &Facts);
void plan(Plan &Ways, const remedy::SeparateThreads &Facts);

void plan(Plan &Ways, const remedy::WaitForTask &Facts);
void plan(Plan &Ways, const remedy::OrderConstructs &Facts);

void plan(Plan &Ways, const remedy::UnmapBeforeFree &Facts);
void plan(Plan &Ways, const remedy::UnmapBeforeReturn &Facts);

void plan(Plan &Ways, const remedy::MapAroundLoop &Facts);
void plan(Plan &Ways, const remedy::DropItem &Facts);
void plan(Plan &Ways, const remedy::DropWastedCopy &Facts);

/// Makes a directive that unmaps wait for a nowait kernel before it. False if
/// the two are not in that order.
bool orderRelease(Plan &Ways, const SourceDirective &Kernel,
                  const SourceDirective &Release);

/// Begins the exact way for a copy that is missing, if there is one. Otherwise,
/// notes why there is none.
void repairCopies(Plan &Ways, const MappedData &Data,
                  const remedy::CopyOfMapping &Facts, bool IsToHost);
/// Guesses that a directive of the finding's callers copies too short a
/// section.
void lengthenCopies(Plan &Ways, const MappedData &Data, bool IsToHost);
/// Guesses the places for an update that sends the host's values.
void guessSends(Plan &Ways, const MappedData &Data,
                const remedy::CopyOfMapping &Facts);
/// Makes the directive that created a mapping copy it to the device.
void copyInWhenMapped(FixBuilder &Way, const MappedData &Data);

} // namespace ompxray
