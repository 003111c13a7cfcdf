#ifndef AE_BASE_FAULT_HPP
#define AE_BASE_FAULT_HPP

#include <cstdint>

namespace ae {

// Why a group crashed. The numbers are on the owner's channel.
enum class fault : std::uint8_t { trap, out_of_memory, aborted, stuck, bad_ring };

// Ends this program, be it a group or the kernel. Each of the two has its own definition.
[[noreturn]] void fail(fault reason);

}  // namespace ae

#endif
