// Lets one program show several bugs, on a GPU too: its kernels name the bad
// pointers but use them only in the corrected build.
#pragma once

#ifdef FIXED
static volatile int usePointers = 1;
#else
static volatile int usePointers = 0;
#endif
