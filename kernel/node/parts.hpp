#ifndef AE_NODE_PARTS_HPP
#define AE_NODE_PARTS_HPP

#include <memory>

#include "crypto/x25519.hpp"
#include "node/facts.hpp"
#include "node/guard.hpp"
#include "node/handover/adoption.hpp"
#include "node/handover/drain.hpp"
#include "node/kernel_services.hpp"
#include "node/network.hpp"

namespace ae::kernel {

// What not every node needs. Each is null or names a function, so the linker leaves out the rest.
struct optional_parts {
  std::unique_ptr<network> (*make_network)(node&) = nullptr;
  decltype(&make_fact_source) make_facts = nullptr;
  decltype(&deliver_within_limits) deliver_narrowed = nullptr;
  decltype(&crypto::x25519) key_agreement = nullptr;
  std::unique_ptr<kernel_services> (*make_services)(node&) = nullptr;
  decltype(&begin_drain) drain = nullptr;
  decltype(&kernel::make_adopter) make_adopter = nullptr;
  // Of a sleeper, if its links can be turned off.
  void (*switch_receivers)(bool on) = nullptr;
};

// Defined by the node's generated C++.
extern const optional_parts these_parts;

}  // namespace ae::kernel

#endif
