// libc++'s own version keeps a handler and prints to stderr.
#include <cstdlib>
#include <exception>

void std::terminate() noexcept { std::abort(); }
