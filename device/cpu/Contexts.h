// Moves a core from one stack to another. swapcontext() would make a system
// call each time.
#pragma once

namespace ompxray::cpu {

/// Keeps the caller's context in Saved, and goes on with the context Next.
[[gnu::visibility("hidden")]] void
resumeContext(void *&Saved, void *Next) asm("__ompxray_resume_context");

/// Keeps the caller's context in Saved, and calls Entry(Data) on the stack that
/// ends at Top. Entry must not return, and a walk of that stack ends with it.
[[gnu::visibility("hidden")]] void
startContext(void *&Saved, char *Top, void (*Entry)(void *),
             void *Data) asm("__ompxray_start_context");

} // namespace ompxray::cpu
