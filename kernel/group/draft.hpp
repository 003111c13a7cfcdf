#ifndef AE_GROUP_DRAFT_HPP
#define AE_GROUP_DRAFT_HPP

#include <cstdint>
#include <cstring>
#include <span>

#include "base/bytes.hpp"
#include "wire/buffer.hpp"

namespace ae::group {

// A message that has been measured but not encoded, so that it can be written just where it is
// going. It refers to its values.
class draft {
 public:
  template <class Encoder>
  draft(std::size_t size, const Encoder& encoder)
      : size_(size),
        encoder_(&encoder),
        encode_([](const void* erased, std::span<std::uint8_t> out, wire::lender* lender) {
          (*static_cast<const Encoder*>(erased))(out, lender);
        }) {}

  // Of bytes that are encoded already.
  explicit draft(byte_view encoded = {})
      : size_(encoded.size()),
        encoder_(encoded.data()),
        encode_([](const void* from, std::span<std::uint8_t> out, wire::lender* /*lender*/) {
          if (!out.empty()) std::memcpy(out.data(), from, out.size());
        }) {}

  std::size_t size() const { return size_; }

  void write(std::uint8_t* out, wire::lender* lender = nullptr) const {
    encode_(encoder_, {out, size_}, lender);
  }

 private:
  std::size_t size_;
  const void* encoder_;
  void (*encode_)(const void*, std::span<std::uint8_t>, wire::lender*);
};

}  // namespace ae::group

#endif
