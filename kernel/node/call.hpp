#ifndef AE_NODE_CALL_HPP
#define AE_NODE_CALL_HPP

#include <cstdint>

#include "base/bytes.hpp"
#include "base/metrics.hpp"
#include "base/status.hpp"
#include "base/time.hpp"
#include "node/port.hpp"

namespace ae::kernel {

// Where a call comes from: a group, the overlay or the owner.
class caller {
 public:
  virtual void finish(std::uint32_t ticket, status outcome, bytes result) = 0;

 protected:
  ~caller() = default;
};

// Whoever takes a call finishes it exactly once, by its deadline, and perhaps at once, unless its
// caller is abandoned first.
struct return_address {
  caller* to = nullptr;
  std::uint32_t ticket = 0;

  void finish(status outcome, bytes result = {}) const {
    to->finish(ticket, outcome, std::move(result));
  }
};

// The sizes of what follows a call's arguments on its way between nodes, in this order.
struct attachments {
  std::uint16_t credentials = 0;
  std::uint16_t guest = 0;

  std::size_t size() const { return std::size_t{credentials} + guest; }
};

struct call {
  std::uint32_t server;
  std::uint32_t procedure;
  span_ids traced;
  micros deadline;
  bytes arguments;
  return_address back;
  bool is_alone = false;  // It is known to be its group's only call to this node.
  attachments attached = {};
  call_loans loans = {};
  std::uint32_t client = 0;  // If it comes by a wire from this node.
};

// Takes the calls to imports, which are services outside the cluster.
class outside_world {
 public:
  virtual void begin(call outgoing) = 0;

 protected:
  ~outside_world() = default;
};

}  // namespace ae::kernel

#endif
