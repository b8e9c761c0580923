// A library of its own, whose SONAME is libomp.so. Once loaded it answers
// libomptarget's dlopen of that name, and passes the one function wanted from
// it on to the libomp that the program really uses.

void (*OmpxrayRealConnect)(void *Result);

void ompt_libomp_connect(void *Result) { OmpxrayRealConnect(Result); }
