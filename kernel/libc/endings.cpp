// What the compiler and the C library call to end a program, or to prepare for its end.

#include <cstdlib>

#include "base/fault.hpp"

extern "C" {

void abort() { ae::fail(ae::fault::aborted); }
void exit(int /*status*/) { abort(); }
void __cxa_pure_virtual() { abort(); }

// The checks that services are compiled with.
void __ubsan_handle_type_mismatch_minimal_abort() { ae::fail(ae::fault::null_pointer); }
void __ubsan_handle_divrem_overflow_minimal_abort() { ae::fail(ae::fault::divide_by_zero); }

// A program only ever crashes or loses power, so no static destructor runs.
int __cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) { return 0; }

}  // extern "C"
