#include "ports/linux/kernel/loading/sandbox.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

// A seccomp filter, in classic BPF. Its one register holds a field of the call.
class call_filter {
 public:
  call_filter() {
    constexpr std::uint32_t x86_64 = 0xC000'003E;
    add(load, architecture_field);
    add(jump_if_equal, x86_64, 1, 0);
    add(give, trap);
  }

  void allow(sys::number call) {
    add(load, number_field);
    add(jump_if_equal, static_cast<std::uint32_t>(call), 0, 1);
    add(give, allowed);
  }

  void allow(sys::number call, int descriptor) {
    add(load, number_field);
    add(jump_if_equal, static_cast<std::uint32_t>(call), 0, 3);
    add(load, first_argument_field);
    add(jump_if_equal, descriptor, 0, 1);
    add(give, allowed);
  }

  void install() {
    add(give, trap);
    constexpr int set_no_new_privileges = 38;
    constexpr int set_seccomp = 22;
    constexpr int filter_mode = 2;
    const struct {
      std::uint16_t length;
      const instruction* first;
    } program{static_cast<std::uint16_t>(code_.size()), code_.data()};
    must(sys::call(sys::number::prctl, set_no_new_privileges, 1), "give up privileges");
    must(sys::call(sys::number::prctl, set_seccomp, filter_mode, &program), "use seccomp");
  }

 private:
  struct instruction {
    std::uint16_t operation;
    std::uint8_t skip_if_true;
    std::uint8_t skip_if_false;
    std::uint32_t operand;
  };

  static constexpr std::uint16_t load = 0x20, jump_if_equal = 0x15, give = 0x06;
  static constexpr std::uint32_t number_field = 0, architecture_field = 4;
  static constexpr std::uint32_t first_argument_field = 16;
  static constexpr std::uint32_t trap = 0x0003'0000, allowed = 0x7FFF'0000;

  void add(std::uint16_t operation, std::uint32_t operand, std::uint8_t skip_if_true = 0,
           std::uint8_t skip_if_false = 0) {
    code_.push_back({operation, skip_if_true, skip_if_false, operand});
  }

  std::vector<instruction> code_;
};

// Before Linux 5.9 this closes nothing, and the filter alone keeps the descriptors from use.
void close_all_but(std::vector<int> kept) {
  std::ranges::sort(kept);
  int first = 0;
  for (const int each : kept) {
    if (first < each) sys::call(sys::number::close_range, first, each - 1);
    first = each + 1;
  }
  sys::call(sys::number::close_range, first, ~0U);
}

}  // namespace

void enter_sandbox(int own_doorbell, std::span<const int> others_doorbells, bool has_storage) {
  using enum sys::number;
  call_filter filter;
  for (const auto call : {ppoll, clock_gettime, rt_sigreturn, restart_syscall, exit_group}) {
    filter.allow(call);
  }
  if (has_storage) filter.allow(msync);
  filter.allow(read, own_doorbell);
  for (const int each : others_doorbells) filter.allow(write, each);

  constexpr int core_file_size = 4;  // RLIMIT_CORE
  const std::array<std::uint64_t, 2> none{};
  sys::call(setrlimit, core_file_size, none.data());
  std::vector<int> kept(others_doorbells.begin(), others_doorbells.end());
  kept.push_back(own_doorbell);
  // Says so, while it still can, if this Linux has no seccomp.
  constexpr int get_seccomp = 21;
  must(sys::call(prctl, get_seccomp), "use seccomp");
  close_all_but(std::move(kept));
  filter.install();
}

}  // namespace ae::linux_port
