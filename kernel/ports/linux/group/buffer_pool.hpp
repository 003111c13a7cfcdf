#ifndef AE_PORTS_LINUX_GROUP_BUFFER_POOL_HPP
#define AE_PORTS_LINUX_GROUP_BUFFER_POOL_HPP

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "libc/allocator.hpp"

namespace ae::linux_port {

allocator allocator_over(std::span<std::uint8_t> memory);

// A group's `ae::buffer`s. Large ones are in its bank, which its servers can read, and each stays
// there for as long as its owner or any call is using it.
class buffer_pool {
 public:
  explicit buffer_pool(std::span<std::uint8_t> bank) : bank_(bank), blocks_(allocator_over(bank)) {}

  byte_view bank() const { return bank_; }
  std::uint8_t* allocate(std::size_t size);
  void release(std::uint8_t* data);

  // If the run is large and in one buffer, keeps that until `unpin`, and gives its offset.
  std::optional<std::uint32_t> pin(byte_view run);
  void unpin(std::uint32_t offset);

 private:
  struct record {
    std::size_t size;
    std::uint32_t users;
  };

  // An address outside the bank gives one past its size.
  std::size_t offset_of(const std::uint8_t* data) const;

  std::span<std::uint8_t> bank_;
  allocator blocks_;
  std::map<std::size_t, record, std::greater<>> records_;  // By offset.
};

}  // namespace ae::linux_port

#endif
