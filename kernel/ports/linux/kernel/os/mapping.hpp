#ifndef AE_PORTS_LINUX_KERNEL_OS_MAPPING_HPP
#define AE_PORTS_LINUX_KERNEL_OS_MAPPING_HPP

#include <cstdint>
#include <span>
#include <utility>

#include "libc/heap.hpp"
#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {

constexpr std::uint64_t whole_pages(std::uint64_t size) {
  constexpr std::uint64_t page = 4096;
  return (size + page - 1) / page * page;
}

// A part of a file, starting on a page.
struct region {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  region part(std::uint32_t index, std::uint32_t count) const {
    return {offset + (index * (size / count)), size / count};
  }
};

enum class rights : std::uint8_t { read = 1, write = 3, execute = 5 };

// Anywhere, unless `address` is given.
inline std::span<std::uint8_t> map(int file, region part, rights granted,
                                   const void* address = nullptr) {
  if (part.size == 0) return {};
  constexpr int shared = 1;
  constexpr int exactly_there = 0x10'0000;  // MAP_FIXED_NOREPLACE
  const int flags = shared | (address != nullptr ? exactly_there : 0);
  const long start =
      sys::call(sys::number::mmap, address, part.size, granted, flags, file, part.offset);
  return {reinterpret_cast<std::uint8_t*>(must(start, "map memory")), part.size};
}

// One that ends before its process does.
class mapping {
 public:
  mapping(int file, region part, rights granted) : bytes_(map(file, part, granted)) {}
  mapping(mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  mapping& operator=(mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~mapping() {
    if (!bytes_.empty()) sys::call(sys::number::munmap, bytes_.data(), bytes_.size());
  }

  std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  std::span<std::uint8_t> bytes_;
};

// Its pages cost nothing until they are used.
inline void map_heap(std::size_t size) {
  constexpr int flags = 0x2 | 0x20 | 0x4000;  // MAP_PRIVATE, MAP_ANONYMOUS, MAP_NORESERVE
  const long start = sys::call(sys::number::mmap, nullptr, size, rights::write, flags, -1);
  set_heap(must(start, "map its heap"), start + size);
}

}  // namespace ae::linux_port

#endif
