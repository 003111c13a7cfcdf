// How a module and wasm-node name each other's functions. docs/internals/formats.md lists them.

#ifndef AE_PORTS_WASM_ABI_HPP
#define AE_PORTS_WASM_ABI_HPP

#include <cstdint>

#define AE_IMPORT(name) [[clang::import_module("ae"), clang::import_name(#name)]]
#define AE_EXPORT(name) [[clang::export_name(#name)]]

extern "C" {
extern std::uint8_t __heap_base[];
void __wasm_call_ctors();
}

namespace ae::wasm {

// A double, because a 64-bit integer would cross into JavaScript as a slow bigint.
AE_IMPORT(now) double host_now();

inline std::uintptr_t end_of_static_data() { return reinterpret_cast<std::uintptr_t>(__heap_base); }

}  // namespace ae::wasm

#endif
