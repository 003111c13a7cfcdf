#ifndef AE_PORTS_WASM_RECEIVERS_HPP
#define AE_PORTS_WASM_RECEIVERS_HPP

#include "ports/wasm/abi.hpp"

namespace ae::wasm {

// While they are off, a simulated network loses what is sent to the node.
AE_IMPORT(switch_receivers) void host_switch_receivers(bool on);

}  // namespace ae::wasm

#endif
