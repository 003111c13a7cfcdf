// The bytes of a message, while it is written or read.

#ifndef AE_WIRE_BUFFER_HPP
#define AE_WIRE_BUFFER_HPP

#include <cstddef>
#include <cstdint>
#include <span>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "scalars are copied as they are");

namespace ae::wire {

// A pointer or a count.
using word = std::uint32_t;

constexpr std::size_t align_up(std::size_t offset, std::size_t align) {
  return (offset + align - 1) & ~(align - 1);
}

// Without `bytes` it only measures.
struct writer {
  std::uint8_t* bytes = nullptr;
  // Of what has been appended so far.
  std::size_t end = 0;

  void copy(std::size_t at, const void* from, std::size_t size) const {
    if (bytes != nullptr && size != 0) __builtin_memcpy(bytes + at, from, size);
  }

  template <class T>
  void store(std::size_t at, T value) const {
    copy(at, &value, sizeof value);
  }
};

// Bytes are claimed before they are loaded.
class reader {
 public:
  explicit reader(std::span<const std::uint8_t> bytes) : bytes_(bytes), budget_(bytes.size()) {}

  // Each object is paid for from the message's length, so aliased pointers cannot multiply work.
  [[nodiscard]] bool claim(std::size_t at, std::size_t count, std::size_t size, std::size_t align) {
    if ((at & (align - 1)) != 0 || at > bytes_.size()) return false;
    // Dividing cannot overflow, as `count * size` could.
    if (count > (bytes_.size() - at) / size || count * size > budget_) return false;
    budget_ -= count * size;
    return true;
  }

  [[nodiscard]] const std::uint8_t* data(std::size_t at) const { return bytes_.data() + at; }

  template <class T>
  [[nodiscard]] T load(std::size_t at) const {
    T value;
    __builtin_memcpy(&value, data(at), sizeof value);
    return value;
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t budget_;
};

}  // namespace ae::wire

#endif
