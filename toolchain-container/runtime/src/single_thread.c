// What musl expects of its threads and its exit, where there is one thread that never exits.
#include <errno.h>
#include <stdio.h>

int* __errno_location(void) {
  static int number;
  return &number;
}
__attribute__((__weak__, alias("__errno_location"))) int* ___errno_location(void);

int __lockfile(__attribute__((unused)) FILE* file) { return 0; }
void __unlockfile(__attribute__((unused)) FILE* file) {}
void __stdio_exit_needed(void) {}
