#ifndef AE_BASE_BYTES_HPP
#define AE_BASE_BYTES_HPP

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

namespace ae {

using byte_view = std::span<const std::uint8_t>;

// A message on the heap. Finding no room for one is an ordinary outcome, unlike with a vector.
class bytes {
 public:
  bytes() = default;
  bytes(bytes&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  bytes& operator=(bytes other) noexcept {
    swap(other);
    return *this;
  }
  ~bytes() { std::free(data_); }

  static std::optional<bytes> allocate(std::size_t size) {
    if (size == 0) return bytes();
    void* data = std::malloc(size);
    if (data == nullptr) return std::nullopt;
    return adopt(static_cast<std::uint8_t*>(data), size);
  }

  static std::optional<bytes> copy(byte_view source) {
    std::optional<bytes> fresh = allocate(source.size());
    if (fresh && !source.empty()) std::memcpy(fresh->data_, source.data(), source.size());
    return fresh;
  }

  // Takes back what `release` gave away.
  static bytes adopt(std::uint8_t* data, std::size_t size) {
    bytes adopted;
    adopted.data_ = data;
    adopted.size_ = size;
    return adopted;
  }

  std::uint8_t* release() {
    size_ = 0;
    return std::exchange(data_, nullptr);
  }

  // Keeps the contents. Shrinking always succeeds.
  [[nodiscard]] bool resize(std::size_t size) {
    if (size > size_) {
      void* grown = std::realloc(data_, size);
      if (grown == nullptr) return false;
      data_ = static_cast<std::uint8_t*>(grown);
    }
    size_ = size;
    return true;
  }

  void shrink(std::size_t size) { size_ = size < size_ ? size : size_; }

  [[nodiscard]] bool append(byte_view more) {
    const std::size_t start = size_;
    if (!resize(start + more.size())) return false;
    if (!more.empty()) std::memcpy(data_ + start, more.data(), more.size());
    return true;
  }

  std::size_t size() const { return size_; }
  std::span<std::uint8_t> span() { return {data_, size_}; }
  byte_view view() const { return {data_, size_}; }

 private:
  void swap(bytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  std::uint8_t* data_ = nullptr;
  std::size_t size_ = 0;
};

// Records cross links and rings as their bytes in memory: every target is little-endian.
template <class Record>
concept plain_record = std::has_unique_object_representations_v<Record>;

template <plain_record Record>
byte_view bytes_of(const Record& record) {
  return {reinterpret_cast<const std::uint8_t*>(&record), sizeof record};
}

template <plain_record Record>
std::span<std::uint8_t> writable_bytes_of(Record& record) {
  return {reinterpret_cast<std::uint8_t*>(&record), sizeof record};
}

// Reads a record off the front of `input`, unless that is too short.
template <plain_record Record>
std::optional<Record> take(byte_view& input) {
  if (input.size() < sizeof(Record)) return std::nullopt;
  Record record;
  std::memcpy(&record, input.data(), sizeof record);
  input = input.subspan(sizeof record);
  return record;
}

}  // namespace ae

#endif
