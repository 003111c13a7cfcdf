#include "ports/linux/lanes.hpp"
#include "ports/linux/system.hpp"
#include "service.hpp"

using ae::linux_port::lane;
using ae::linux_port::lane_loan;
using isolation::forbidden;
using isolation::forgery;

class rogue : public ae::service {
 public:
  ae::task<std::uint32_t> count() { co_return co_await deps.keeper.count(); }

  ae::task<std::uint32_t> count_up(std::uint32_t calls) {
    for (std::uint32_t i = 1; i < calls; ++i) co_await deps.keeper.count();
    co_return co_await deps.keeper.count();
  }

  static bool crash() { __builtin_trap(); }

  static std::int64_t attempt(forbidden what, std::string_view path) {
    using enum ae::sys::number;
    constexpr ae::sys::number mprotect{10};
    switch (what) {
      case forbidden::create_file:
        return ae::sys::call(open, std::string(path).c_str(), 0101, 0600);
      case forbidden::socket:
        return ae::sys::call(socket, 2, 2, 0);
      case forbidden::fork:
        return ae::sys::call(fork);
      case forbidden::map:
        return ae::sys::call(mmap, nullptr, 4096, 3, 0x22, -1);
      case forbidden::unprotect:
        return ae::sys::call(mprotect, nullptr, 0, 3);
      case forbidden::print:
        return ae::sys::call(write, 1, "x", 1);
      case forbidden::sync:
        // Only a group that has storage may make this call.
        return ae::sys::call(msync, nullptr, 0, 0);
      case forbidden::old_abi:
        // The 32-bit utimes, which has the number of a 64-bit call that is allowed.
        int result = static_cast<int>(ppoll);
        asm volatile("int $0x80" : "+a"(result) : "b"(0), "c"(0), "d"(0) : "memory");
        return result;
    }
    return 0;
  }

  bool prepare(std::uint32_t size, std::uint8_t value) {
    vector_.resize(size);
    buffer_ = ae::buffer(size);
    return fill(value);
  }

  bool fill(std::uint8_t value) {
    std::ranges::fill(vector_, value);
    std::ranges::fill(buffer_, value);
    return true;
  }

  ae::task<std::uint32_t> send(bool as_buffer) {
    co_return co_await deps.keeper.length(data(as_buffer));
  }

  ae::task<std::uint32_t> send_twice() {
    const std::size_t half = buffer_.size() / 2;
    co_return co_await deps.keeper.lengths(data(true).first(half), texts_, data(true).last(half));
  }

  ae::task<bool> leave_held(bool as_buffer, bool free) {
    deps.keeper.hold(data(as_buffer));
    if (free) buffer_ = {};
    co_return (co_await deps.keeper.held()).has_value();
  }

  ae::task<bool> ask_to_deface() { co_return co_await deps.keeper.deface(buffer_); }

  ae::task<std::uint32_t> flood(std::uint32_t calls) {
    std::vector<ae::call<std::uint32_t>> open;
    open.reserve(calls);
    for (std::uint32_t i = 0; i < calls; ++i) open.push_back(deps.keeper.hold({}));
    const auto results = co_await ae::when_all(std::move(open));
    co_return std::ranges::count_if(
        results, [](const auto& each) { return each.error() == ae::error::busy; });
  }

  ae::task<std::uint32_t> forge(forgery how, std::uint64_t address, std::uint32_t instance) {
    auto call = deps.keeper.length(buffer_);
    lane& requests = *reinterpret_cast<lane*>(address);
    auto& entry = requests.entries[(requests.written - 1) % lane::slots];
    if (how == forgery::address) entry.head.address = UINT64_MAX - 8;
    if (how == forgery::size) entry.head.size = UINT32_MAX;
    if (how == forgery::loan) reinterpret_cast<lane_loan*>(entry.data.data())->from = UINT32_MAX;
    if (how == forgery::loan_count) entry.loan_count = UINT32_MAX;
    if (how == forgery::instance) entry.head.server = instance;
    co_return co_await call;
  }

  ae::task<bool> scribble(std::uint64_t address, std::uint32_t size, std::uint32_t seed,
                          std::uint32_t rounds) {
    const auto next = [&seed] { return (seed = (seed * 1664525) + 1013904223) >> 8U; };
    auto* words = reinterpret_cast<volatile std::uint32_t*>(address);
    for (std::uint32_t round = 0; round < rounds; ++round) {
      auto call = ae::within(2ms, deps.keeper).lengths(vector_, texts_, buffer_);
      // Small numbers pass for counts and indices, and large ones for addresses.
      for (int i = 0; i < 64; ++i) words[next() % (size / 4)] = (next() << 8U) >> (next() % 32);
      co_await call;
    }
    co_return true;
  }

  static std::uint64_t mailbox() {
    return reinterpret_cast<std::uintptr_t>(&ae::group::runtime::get().shared());
  }

 private:
  std::span<const std::uint8_t> data(bool as_buffer) const {
    if (as_buffer) return buffer_;
    return vector_;
  }

  std::vector<std::uint8_t> vector_;
  ae::buffer buffer_;
  std::vector<std::string> texts_ = std::vector<std::string>(100, "text");
};

AE_SERVICE(rogue);
