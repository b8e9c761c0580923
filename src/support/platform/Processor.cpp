#include "support/platform/Processor.h"

OMPXRAY_FUNCTION_IN_ASSEMBLY(__morestack,
                             ".hidden __morestack\n" OMPXRAY_CALL_ON_STACK);
