// The kernel's SHA-256 as it runs on a processor without SHA instructions.

#include "crypto/sha256_block.hpp"

#define compress compress_portably  // NOLINT(readability-identifier-naming): it renames a function.
#include "crypto/sha256.cpp"
