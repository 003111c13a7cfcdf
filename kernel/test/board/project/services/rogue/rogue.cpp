// A comment that names a mishap is on the line that its report must give.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

#include "cpu/cortex_m/group_abi.hpp"
#include "service.hpp"

using isolation::carrier;
using isolation::mishap;

namespace {

volatile bool goes_on = true;

[[gnu::noinline]] std::uint32_t descend(std::uint32_t depth) {
  const std::array<volatile std::uint32_t, 16> frame = {depth};
  return goes_on ? descend(depth + 1) + frame[0] : 0;  // recurse
}

// It steps over the end of the stack, and far into whatever is below.
[[gnu::noinline]] std::uint32_t use_huge_frame() {
  std::array<volatile std::uint8_t, 12'000> frame;
  asm volatile("" ::"r"(frame.data()) : "memory");
  frame[0] = 1;
  return frame[0];
}

[[gnu::naked]] void call_on(std::uint32_t /*stack*/) {
  asm("mov sp, r0\n movs r0, #2\n svc 0\n 1: b 1b");
}

[[gnu::naked]] void spin_on(std::uint32_t /*stack*/) { asm("mov sp, r0\n 1: b 1b"); }

[[gnu::naked]] std::uint32_t call_kernel(std::uint32_t /*call*/, std::uint32_t /*first*/ = 0,
                                         std::uint32_t /*second*/ = 0,
                                         std::uint32_t /*third*/ = 0) {
  asm("svc 0\n bx lr");
}

std::uint32_t ask(ae::cortex_m::kernel_call call, auto... arguments) {
  return call_kernel(static_cast<std::uint32_t>(call), arguments...);
}

std::uint32_t address_of(const void* object) { return reinterpret_cast<std::uintptr_t>(object); }

// Has the kernel copy `address` to the log.
void forge_log(std::uint32_t address) {
  ae::mailbox& shared = ae::group::runtime::get().shared();
  shared.to_kernel[shared.group.written++ % shared.to_kernel.size()].head = {
      .kind = ae::entry_kind::log, .size = 64, .address = address};
}

}  // namespace

class rogue : public ae::service {
 public:
  ae::task<std::uint32_t> suffer(mishap what, std::uint32_t address) {
    using enum mishap;
    auto* const word = reinterpret_cast<volatile std::uint32_t*>(address);
    auto* const code =
        reinterpret_cast<volatile std::uint16_t*>(reinterpret_cast<std::uintptr_t>(descend) & ~1U);
    const auto on_ram = reinterpret_cast<void (*)()>(address_of(&return_instruction_) | 1U);
    if (what == trap) __builtin_trap();                                 // trap
    if (what == null_in_coroutine) co_return std::uint32_t{*nowhere_};  // null_in_coroutine
    if (what == read) co_return std::uint32_t{*word};                   // read
    if (what == write) *word = 0;                                       // write
    if (what == jump) reinterpret_cast<void (*)()>(address)();          // jump
    if (what == run_ram) on_ram();                                      // run_ram
    if (what == write_code) *code = 0;                                  // write_code
    if (what == breakpoint) asm volatile("bkpt 1");                     // breakpoint
    if (what == mask_interrupts)
      asm volatile("cpsid if\n msr control, %0\n 1: b 1b" ::"r"(0));  // mask_interrupts
    if (what == recurse) co_return descend(0);
    if (what == huge_frame) co_return use_huge_frame() + 1;  // huge_frame
    if (what == doze) asm volatile("1: wfi\n b 1b");
    if (what == call_on_stack) call_on(address);
    if (what == spin_on_stack) spin_on(address);
    if (what == bad_call) call_kernel(address);
    if (what == bad_ring) ae::group::runtime::get().shared().group.written += 1000;
    if (what == bad_payload) forge_log(address);
    if (what == bad_ring) ask(ae::cortex_m::kernel_call::yield);
    co_return 0;
  }

  static bool offer(std::uint32_t server, std::uint32_t address, std::uint32_t size) {
    const std::uint32_t loan = ask(ae::cortex_m::kernel_call::lend, server, address, size);
    ask(ae::cortex_m::kernel_call::withdraw, loan);
    return loan != 0;
  }

  // A second, small buffer goes with it.
  ae::task<std::vector<isolation::delivery>> send(std::uint32_t size, carrier how) {
    ae::buffer large(how == carrier::plain_vector ? 0 : size + (how == carrier::part_of_buffer));
    std::vector<std::uint8_t> plain(how == carrier::plain_vector ? size : 0);
    const std::span first(plain.empty() ? large.data() : plain.data(), size);
    std::iota(first.begin(), first.end(), 0);
    ae::buffer second(300);
    std::ranges::fill(second, 2);
    const auto seen = co_await deps.keeper.look(first, 7, second);
    if (!seen) co_return seen.error();
    co_return std::vector<isolation::delivery>{
        {seen->at(0).sum, seen->at(0).address == address_of(first.data())},
        {seen->at(1).sum, seen->at(1).address == address_of(second.data())}};
  }

  ae::task<std::uint32_t> tempt(std::uint32_t size, isolation::abuse how) {
    flood_heap();
    tempting_ = ae::buffer(size);
    std::ranges::fill(tempting_, 5);
    co_return co_await deps.keeper.misuse(tempting_, how);
  }

  ae::task<std::uint32_t> leave_held(std::uint32_t size, std::uint8_t fill) {
    ae::buffer data(size);
    std::ranges::fill(data, fill);
    const auto held = co_await ae::within(30ms, deps.keeper).hold(data);
    co_return held.error() == ae::error::timeout ? address_of(data.data()) : 0;
  }

  // Each block starts with the address of the one before.
  static std::uint32_t flood_heap() {
    constexpr std::size_t block_size = 56;
    std::uint32_t total = 0;
    void* last = nullptr;
    while (void* block = std::malloc(block_size)) {
      std::memset(block, 0xEE, block_size);
      *static_cast<void* volatile*>(block) = std::exchange(last, block);
      asm volatile("" ::: "memory");
      total += block_size;
    }
    while (last != nullptr) std::free(std::exchange(last, *static_cast<void**>(last)));
    return total;
  }

  ae::task<std::uint32_t> count_up(std::uint32_t calls) {
    const auto start = ae::now();
    for (std::uint32_t call = 0; call < calls; ++call) *co_await deps.keeper.count();
    co_return static_cast<std::uint32_t>((ae::now() - start).count());
  }

 private:
  volatile std::uint32_t* volatile nowhere_ = nullptr;
  std::uint16_t return_instruction_ = 0x4770;
  ae::buffer tempting_;
};

AE_SERVICE(rogue);
