// What musl expects of its threads and its exit, where there is one thread that never exits.
#include <errno.h>
#include <stdio.h>

int* __errno_location(void) {
  static int number;
  return &number;
}
weak_alias(__errno_location, ___errno_location);

int __lockfile(FILE* file) { return 0; }
void __unlockfile(FILE* file) {}
void __stdio_exit_needed(void) {}
