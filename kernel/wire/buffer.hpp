// The bytes of a message, while it is written or read.

#ifndef AE_WIRE_BUFFER_HPP
#define AE_WIRE_BUFFER_HPP

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "scalars are copied as they are");

namespace ae::wire {

// A pointer or a count.
using word = std::uint32_t;

constexpr std::size_t align_up(std::size_t offset, std::size_t align) {
  return (offset + align - 1) & ~(align - 1);
}

// A run of numbers may stay where it is, if the reader can see that memory. The message then has a
// gap of that size, and its reader is given a loan to fill it.
struct loan {
  std::size_t at;
  std::span<const std::uint8_t> run;
};

class lender {
 public:
  // False if the run must be copied.
  virtual bool lend(std::size_t at, std::span<const std::uint8_t> run) = 0;

 protected:
  ~lender() = default;
};

// Without `bytes` it only measures.
struct writer {
  std::uint8_t* bytes = nullptr;
  // Of what has been appended so far.
  std::size_t end = 0;
  wire::lender* lender = nullptr;

  void zero(std::size_t from, std::size_t to) const {
    if (bytes != nullptr) __builtin_memset(bytes + from, 0, to - from);
  }

  void copy_or_lend(std::size_t at, const void* from, std::size_t size) const {
    if (lender != nullptr && lender->lend(at, {static_cast<const std::uint8_t*>(from), size}))
      return;
    copy(at, from, size);
  }

  void copy(std::size_t at, const void* from, std::size_t size) const {
    if (bytes != nullptr && size != 0) __builtin_memcpy(bytes + at, from, size);
  }

  template <class T>
  void store(std::size_t at, T value) const {
    copy(at, &value, sizeof value);
  }
};

// Bytes are claimed before they are loaded. Their sender may be changing them, so whatever is
// checked is loaded only once.
class reader {
 public:
  explicit reader(std::span<const std::uint8_t> bytes, std::span<const loan> loans = {})
      : bytes_(bytes), loans_(loans), budget_(bytes.size()) {}

  // Each object is paid for from the message's length, so aliased pointers cannot multiply work.
  [[nodiscard]] bool claim(std::size_t at, std::size_t count, std::size_t size, std::size_t align) {
    if ((at & (align - 1)) != 0 || at > bytes_.size()) return false;
    // Dividing cannot overflow, as `count * size` could.
    if (count > (bytes_.size() - at) / size || count * size > budget_) return false;
    budget_ -= count * size;
    return true;
  }

  [[nodiscard]] const std::uint8_t* run(std::size_t at, std::size_t size) const {
    for (const loan& each : loans_) {
      if (each.at == at && each.run.size() == size) return each.run.data();
    }
    return bytes_.data() + at;
  }

  template <class T>
  [[nodiscard]] T load(std::size_t at) const {
    T value;
    __builtin_memcpy(&value, bytes_.data() + at, sizeof value);
    // Keeps the compiler from loading a count or a pointer again.
    if constexpr (std::is_same_v<T, word>) asm("" : "+r"(value));
    return value;
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::span<const loan> loans_;
  std::size_t budget_;
};

}  // namespace ae::wire

#endif
