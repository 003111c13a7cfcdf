// Instances that the kernel serves itself, such as `hub.registry`. They are wired to, exported and
// guarded as any other is. manifest-model's library/kernel-services.ts lists them.

#ifndef AE_NODE_KERNEL_SERVICES_HPP
#define AE_NODE_KERNEL_SERVICES_HPP

#include <cstdint>
#include <memory>
#include <span>

#include "node/call.hpp"
#include "wire/wire.hpp"

namespace ae::kernel {

class node;

class kernel_service {
 public:
  virtual ~kernel_service() = default;

  // Takes a call that is allowed. `procedure` is its place in the interface.
  virtual void serve(std::uint32_t procedure, call incoming) = 0;
  // Does what is due, and returns when there will be more.
  virtual micros poll() { return never; }
};

// One instance, as the node's generated C++ describes it.
struct kernel_service_spec {
  std::uint32_t instance;
  std::span<const std::uint32_t> fingerprints;
  std::unique_ptr<kernel_service> (*make)(node&);
};

// All of a node's. Only this much of them is in the image of a node that has none.
class kernel_services {
 public:
  virtual ~kernel_services() = default;
  virtual void begin(call&& incoming) = 0;
  virtual micros poll() = 0;
};

std::unique_ptr<kernel_services> make_kernel_services(node& owner,
                                                      std::span<const kernel_service_spec> specs);

// Ends a call with a result of the lidl type that `Descriptor` stands for.
template <class Descriptor>
void answer(const call& asked, const auto& value) {
  using message = wire::message<Descriptor>;
  std::optional<bytes> result = bytes::allocate(message::size(value));
  // Not `busy`, which promises that the procedure did not run.
  if (!result) return asked.back.finish(error::too_large);
  message::encode(result->span(), value);
  asked.back.finish({}, std::move(*result));
}

}  // namespace ae::kernel

#endif
