#include <bit>

#include "library/hardware.hpp"
#include "service.hpp"

// NOR flash: an erased block is all ones, and each word is written once between erasures.
class storage : public ae::service {
 public:
  std::uint32_t size() const { return config.size; }
  std::uint32_t block_size() const { return config.block_size; }

  ae::result<std::vector<std::uint8_t>> read(std::uint32_t offset, std::uint32_t count) const {
    if (count > longest_access) return ae::error::too_large;
    if (!holds(offset, count)) return ae::error::failed;
    std::vector<std::uint8_t> bytes(count);
    ae::hardware::read_flash(config.start + offset, bytes);
    if (!ae::hardware::settle_flash()) return ae::error::failed;
    return bytes;
  }

  ae::result<bool> write(std::uint32_t offset, std::span<const std::uint8_t> bytes) const {
    if (bytes.size() > longest_access) return ae::error::too_large;
    const auto count = static_cast<std::uint32_t>(bytes.size());
    if (!holds(offset, count) || (offset | count) % word_size != 0) return ae::error::failed;
    const bool is_programmed = program(config.start + offset, bytes);
    if (!ae::hardware::settle_flash() || !is_programmed) return ae::error::failed;
    return true;
  }

  ae::result<bool> erase(std::uint32_t block) const {
    if (block >= config.size / config.block_size) return ae::error::failed;
    const std::uint32_t start = config.start + (block * config.block_size);
    const bool is_erased = ae::hardware::erase_flash(start);
    if (!ae::hardware::settle_flash() || !is_erased) return ae::error::failed;
    return true;
  }

 private:
  static constexpr std::uint32_t word_size = 4;
  static constexpr std::uint32_t erased = UINT32_MAX;
  static constexpr std::uint32_t longest_access = 1024;

  bool holds(std::uint32_t offset, std::uint32_t count) const {
    return offset <= config.size && count <= config.size - offset;
  }

  static bool program(std::uint32_t start, std::span<const std::uint8_t> bytes) {
    for (std::uint32_t at = 0; at < bytes.size(); at += word_size) {
      if (word_at(start + at) != erased) return false;
    }
    for (std::uint32_t at = 0; at < bytes.size(); at += word_size) {
      std::uint32_t word = 0;
      std::memcpy(&word, &bytes[at], word_size);
      // Programming all ones would use the word up while it still looks erased.
      if (word == erased) continue;
      if (!ae::hardware::write_flash(start + at, word) || word_at(start + at) != word) return false;
    }
    return true;
  }

  static std::uint32_t word_at(std::uint32_t address) {
    std::array<std::uint8_t, word_size> bytes{};
    ae::hardware::read_flash(address, bytes);
    return std::bit_cast<std::uint32_t>(bytes);
  }
};

AE_SERVICE(storage);
