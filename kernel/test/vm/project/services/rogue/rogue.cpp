#include "../keeper/registers.hpp"
#include "forbidden.hpp"
#include "ports/vm/group/kernel_call.hpp"
#include "service.hpp"

class rogue : public ae::service {
 public:
  std::uint32_t count() { return ++count_; }
  static void attempt(isolation::forbidden what, std::uint64_t address) {
    do_forbidden(what, address);
  }

  void prepare(std::uint32_t offset, std::uint32_t size, std::uint8_t fill) {
    memory_.assign(size + (3 * page), 0xee);
    const std::size_t to_page = page - (reinterpret_cast<std::uintptr_t>(memory_.data()) % page);
    data_ = std::span(memory_).subspan(to_page + offset, size);
    std::ranges::fill(data_, fill);
  }

  ae::task<isolation::sight> show() const { co_return co_await deps.keeper.look(data_); }

  ae::task<std::uint64_t> show_many(std::uint32_t texts) const {
    const std::vector<std::string> all(texts, std::string(data_.begin(), data_.end()));
    co_return co_await deps.keeper.total(data_, all, std::vector<std::uint64_t>(2000, 1000));
  }

  ae::task<> show_often(std::uint32_t calls) const {
    for (; calls > 0; --calls) co_await deps.keeper.ignore(data_);
  }

  void leave_held(std::uint32_t calls) const {
    for (; calls > 0; --calls) deps.keeper.hold(data_);
  }

  ae::task<> churn(std::uint32_t calls) const {
    for (std::uint32_t call = 1; call <= calls; ++call) {
      std::ranges::fill(data_, static_cast<std::uint8_t>(call));
      deps.keeper.hold(data_);
      co_await deps.keeper.held();
    }
  }

  ae::task<ae::result<>> ask_to_deface() const { co_return co_await deps.keeper.deface(data_); }
  ae::task<> ask_for_zeros(std::uint32_t size) const { co_await deps.keeper.zeros(size); }

  static std::uint64_t forge(std::uint32_t server, std::uint64_t bytes, std::uint64_t size,
                             std::uint64_t at, std::uint64_t run, std::uint64_t run_size,
                             std::uint64_t runs) {
    ae::vm::lent_message message{.bytes = view(bytes, size), .run_count = runs};
    message.runs.fill({at, view(run, run_size)});
    return ae::vm::call_kernel(ae::vm::kernel_call::lend, server,
                               reinterpret_cast<std::uintptr_t>(&message));
  }

  static std::uint32_t steal() {
    ae::vm::lent_message message;
    const auto place = reinterpret_cast<std::uintptr_t>(&message);
    std::uint32_t got = 0;
    for (std::uint64_t number = 0; number < 300; ++number) {
      got += ae::vm::call_kernel(ae::vm::kernel_call::borrow, number, place) != 0 ? 1 : 0;
    }
    return got;
  }

  ae::task<std::uint32_t> disturb() const {
    auto answer = deps.keeper.count();
    // Every SSE exception on; then the direction, nested-task and alignment flags, for two slices.
    const std::uint32_t control = 0x6000;
    asm volatile("ldmxcsr %0; pushf; orl $0x44400, (%%rsp); popf" : : "m"(control));
    registers_last(1, 2);
    asm volatile("pushf; andl $~0x44400, (%rsp); popf");
    co_return co_await answer;
  }

  static bool keep_registers(std::uint64_t fill, std::uint32_t preemptions) {
    return registers_last(fill, preemptions);
  }

  static bool finds_leftovers() {
    std::uint64_t sse = 0;
    std::uint64_t x87 = 0;
    asm volatile("movq %%xmm15, %0; movq %%mm7, %1; emms" : "=r"(sse), "=r"(x87));
    return sse != 0 || x87 != 0;
  }

 private:
  static constexpr std::size_t page = 4096;

  static ae::byte_view view(std::uintptr_t address, std::size_t size) {
    return {reinterpret_cast<const std::uint8_t*>(address), size};
  }

  std::uint32_t count_ = 0;
  std::vector<std::uint8_t> memory_;
  std::span<std::uint8_t> data_;
};

AE_SERVICE(rogue);
