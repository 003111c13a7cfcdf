// What the compiler and the C library call to end a program, or to prepare for its end.

#include <cstdlib>

#include "base/fault.hpp"

extern "C" {

void abort() { ae::fail(ae::fault::aborted); }
void exit(int /*status*/) { abort(); }
void __cxa_pure_virtual() { abort(); }

// A program only ever crashes or loses power, so no static destructor runs.
int __cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) { return 0; }

}  // extern "C"
