#ifndef AE_AMBIENCE_BUFFER_HPP
#define AE_AMBIENCE_BUFFER_HPP

#include <algorithm>
#include <cstdint>

#include "base/bytes.hpp"
#include "base/fault.hpp"

namespace ae {

// Large data, to pass wherever a `span<u8>` is taken. It moves and is never copied by accident.
class buffer {
 public:
  buffer() = default;
  // Filled with zeros.
  explicit buffer(std::size_t size) {
    if (!bytes_.resize(size)) fail(fault::out_of_memory);
    std::fill(begin(), end(), 0);
  }

  std::size_t size() const { return bytes_.size(); }
  bool empty() const { return size() == 0; }
  std::uint8_t* data() { return bytes_.span().data(); }
  const std::uint8_t* data() const { return bytes_.view().data(); }
  std::uint8_t* begin() { return data(); }
  const std::uint8_t* begin() const { return data(); }
  std::uint8_t* end() { return data() + size(); }
  const std::uint8_t* end() const { return data() + size(); }
  std::uint8_t& operator[](std::size_t index) { return data()[index]; }
  std::uint8_t operator[](std::size_t index) const { return data()[index]; }

 private:
  bytes bytes_;
};

}  // namespace ae

#endif
