// Of hardware.hpp, a VM has only the flash: the start of its disk. As on Linux, each byte is kept
// inverted, so that a new file reads as erased. The storage service works a word at a time, so this
// keeps a stretch of the disk at hand, and writes what has changed when the service has finished.

#include "library/hardware.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ports/vm/group/kernel_call.hpp"
#include "ports/vm/program.hpp"

namespace ae::hardware {
namespace {

using vm::call_kernel;
using vm::kernel_call;
using vm::sector_size;

// As `hostStorage` in packages/manifest-model/src/platforms.ts.
constexpr std::uint32_t block_size = 64 * 1024;

class stretch {
 public:
  std::uint8_t read(std::uint32_t address) { return reach(address) ? ~at(address) : 0; }

  bool program(std::uint32_t address, std::uint8_t byte) {
    if (!reach(address)) return false;
    at(address) |= ~byte;
    const std::uint32_t sector = (address - start_) / sector_size * sector_size;
    changed_from_ = changed_to_ == 0 ? sector : std::min(changed_from_, sector);
    changed_to_ = std::max<std::uint32_t>(changed_to_, sector + sector_size);
    return true;
  }

  void forget() {
    write_back();
    is_loaded_ = false;
  }

  bool settle() {
    write_back();
    if (has_failed_) is_loaded_ = false;
    return !std::exchange(has_failed_, false);
  }

 private:
  // It moves by halves, so a write that crosses from one to the next is still one request.
  static constexpr std::uint32_t half = 4096;
  static constexpr std::uint32_t size = 2 * half;

  std::uint8_t& at(std::uint32_t address) { return bytes_[address - start_]; }

  bool reach(std::uint32_t address) {
    if (!has_failed_ && (!is_loaded_ || address - start_ >= size)) {
      write_back();
      start_ = std::min<std::uint32_t>(address / half * half, vm::storage_size - size);
      is_loaded_ = true;
      ask(kernel_call::read_disk, 0, size);
    }
    return !has_failed_;
  }

  void write_back() {
    const std::uint32_t to = std::exchange(changed_to_, 0);
    if (to != 0) ask(kernel_call::write_disk, changed_from_, to);
  }

  void ask(kernel_call call, std::uint32_t from, std::uint32_t to) {
    has_failed_ |= call_kernel(call, start_ + from, to - from, vm::address_of(&bytes_[from])) == 0;
  }

  std::array<std::uint8_t, size> bytes_{};
  std::uint32_t start_ = 0;
  std::uint32_t changed_from_ = 0;
  std::uint32_t changed_to_ = 0;  // 0 if nothing has changed.
  bool is_loaded_ = false;
  bool has_failed_ = false;
};

constinit stretch at_hand;

}  // namespace

void read_flash(std::uint32_t address, std::span<std::uint8_t> into) {
  for (std::uint8_t& byte : into) byte = at_hand.read(address++);
}

bool write_flash(std::uint32_t address, std::uint32_t word) {
  return std::ranges::all_of(bytes_of(word),
                             [&](std::uint8_t byte) { return at_hand.program(address++, byte); });
}

bool erase_flash(std::uint32_t address) {
  at_hand.forget();
  return call_kernel(kernel_call::erase_disk, address, block_size) != 0;
}

bool settle_flash() { return at_hand.settle(); }

}  // namespace ae::hardware
