// A group's side of lending pages. docs/internals/ports.md describes the whole.

#include "group/mapping.hpp"

#include <optional>
#include <span>

#include "ports/vm/group/kernel_call.hpp"
#include "ports/vm/program.hpp"

namespace ae::vm {
namespace {

// Leaves in place each run that holds a whole page, while the message is encoded.
struct run_collector final : wire::lender {
  lent_message message;

  bool lend(std::size_t at, byte_view run) override {
    const std::uintptr_t start = address_of(run.data());
    const bool has_whole_page = wire::align_up(start, page_size) + page_size <= start + run.size();
    if (!has_whole_page || message.run_count == lent_message::most_runs) return false;
    message.runs[message.run_count++] = {at, run};
    return true;
  }
};

class mapped_request final : public group::peer_request {
 public:
  mapped_request(const entry_head& request, group::kernel_channel& replies)
      : id_(request.id), replies_(replies) {
    if (call_kernel(kernel_call::borrow, request.loans, address_of(&message_)) == 0) message_ = {};
  }

  byte_view arguments() const override { return message_.bytes; }
  std::span<const wire::loan> loans() const override {
    return std::span(message_.runs).first(message_.run_count);
  }

  status answer(status outcome, const group::draft* result) override {
    // The kernel had no room to map them. Nothing could be decoded, so nothing has run.
    if (arguments().empty()) outcome = error::busy;
    return replies_.reply(id_, outcome, result);
  }

 private:
  std::uint32_t id_;
  group::kernel_channel& replies_;
  lent_message message_;
};

}  // namespace
}  // namespace ae::vm

namespace ae::group::port {

// The kernel keeps the bytes as they are now, so the message and its runs may be freed at once.
std::uint8_t lend_message(std::uint32_t server, const draft& arguments) {
  if (arguments.size() < vm::page_size) return 0;
  std::optional<bytes> room = bytes::allocate(arguments.size());
  if (!room) return 0;
  vm::run_collector collector;
  collector.message.bytes = room->view();
  arguments.write(room->span().data(), &collector);
  return static_cast<std::uint8_t>(
      vm::call_kernel(vm::kernel_call::lend, server, vm::address_of(&collector.message)));
}

std::unique_ptr<peer_request> borrow_message(const entry_head& request, kernel_channel& replies) {
  return std::make_unique<vm::mapped_request>(request, replies);
}

}  // namespace ae::group::port
