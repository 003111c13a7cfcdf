#ifndef AE_NODE_SLEEP_REGISTRY_HPP
#define AE_NODE_SLEEP_REGISTRY_HPP

#include <memory>

#include "node/kernel_services.hpp"

namespace ae::kernel {

// Serves `ambience::registry`. The node's network must have been made `with_sleep`.
std::unique_ptr<kernel_service> make_registry(node& owner);

}  // namespace ae::kernel

#endif
