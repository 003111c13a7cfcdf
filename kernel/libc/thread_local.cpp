// A group is one thread, so a `thread_local` variable is one object. Services are compiled to ask
// for it here, except in wasm, where the compiler makes it an ordinary variable.

#include <cstddef>
#include <cstring>
#include <new>

// Clang emits one for each variable.
struct emulated_variable {
  std::size_t size;
  std::align_val_t alignment;
  void* object;
  const void* first_value;  // Null for zeros.
};

extern "C" void* __emutls_get_address(emulated_variable* variable) {
  auto& [size, alignment, object, first_value] = *variable;
  if (object != nullptr) return object;
  object = operator new(size, alignment);
  return first_value != nullptr ? std::memcpy(object, first_value, size)
                                : std::memset(object, 0, size);
}
