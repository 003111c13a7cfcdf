#ifndef AE_GROUP_SERVICE_TYPE_HPP
#define AE_GROUP_SERVICE_TYPE_HPP

#include <cstdint>
#include <memory>
#include <span>

#include "group/letter.hpp"
#include "group/spec.hpp"

namespace ae::group {

// A request that is being served. Its procedure's strings and spans view its payload.
using request = std::unique_ptr<letter>;

struct procedure_type {
  std::uint32_t fingerprint;
  // Decodes the request, runs the procedure and replies, now or later.
  void (*serve)(void* self, request incoming);
  // For a procedure that does not wait: the address of its `signature::direct_function`.
  const void* direct;
};

struct service_type {
  void* (*create)();
  void (*start)(void* self);
  std::span<const procedure_type> procedures;
};

struct instance {
  const instance_spec* spec = nullptr;
  // These two are empty until its constructor has returned.
  void* self = nullptr;
  std::span<const procedure_type> procedures;

  const procedure_type* find(std::uint32_t fingerprint) const {
    for (const procedure_type& procedure : procedures) {
      if (procedure.fingerprint == fingerprint) return &procedure;
    }
    return nullptr;
  }
};

}  // namespace ae::group

#endif
