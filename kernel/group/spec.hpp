// What a group's generated C++ says. That is compiled on every move, so this includes little.

#ifndef AE_GROUP_SPEC_HPP
#define AE_GROUP_SPEC_HPP

#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

namespace ae::group {

// Defined by `AE_SERVICE`. It is the one symbol that a service's object file shows.
struct service_type;

struct instance_spec {
  uint32_t id;
  const service_type* service;
  const uint32_t* servers;  // An instance's id for each of the service's slots.
  const uint8_t* config;    // One lidl message.
  uint32_t config_size;
};

// In start order.
struct group_spec {
  const instance_spec* instances;
  uint32_t count;
};

extern const group_spec this_group;

}  // namespace ae::group

#endif
