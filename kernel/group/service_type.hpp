#ifndef AE_GROUP_SERVICE_TYPE_HPP
#define AE_GROUP_SERVICE_TYPE_HPP

#include <cstdint>
#include <memory>
#include <span>

#include "group/kernel_channel.hpp"
#include "group/spec.hpp"

namespace ae::group {

// A request that is being served. Its procedure's strings and spans view its payload.
using request = std::unique_ptr<letter>;

struct procedure_type {
  using erased_function = void (*)();

  std::uint32_t fingerprint;
  // Decodes the request, runs the procedure and replies, now or later.
  void (*serve)(void* self, request incoming);
  // For a procedure that does not wait: its `signature::direct_function`. Otherwise null.
  erased_function (*direct)();
};

struct service_type {
  void* (*create)();
  void (*start)(void* self);
  std::span<const procedure_type> procedures;
};

struct instance {
  const instance_spec* spec = nullptr;
  void* self = nullptr;  // Null until its constructor has returned.

  const procedure_type* find(std::uint32_t fingerprint) const {
    for (const procedure_type& procedure : spec->service->procedures) {
      if (procedure.fingerprint == fingerprint) return &procedure;
    }
    return nullptr;
  }
};

}  // namespace ae::group

#endif
