#ifndef AE_GROUP_LETTER_HPP
#define AE_GROUP_LETTER_HPP

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>

#include "base/bytes.hpp"
#include "base/list.hpp"
#include "base/mailbox.hpp"
#include "group/draft.hpp"
#include "group/peers.hpp"

namespace ae::group {

// An entry with its whole payload, which follows it in one block of the heap.
class letter : public listed {
 public:
  // With room for `size` bytes. Null if there is no memory for it.
  static std::unique_ptr<letter> blank(const entry_head& head, std::size_t size) {
    void* block = std::malloc(sizeof(letter) + size);
    return std::unique_ptr<letter>(block != nullptr ? ::new (block) letter(head, size) : nullptr);
  }

  static std::unique_ptr<letter> of(const entry_head& head, const draft& payload) {
    std::unique_ptr<letter> made = blank(head, payload.size());
    if (made) payload.write(made->room());
    return made;
  }

  // Takes back a letter that was released, by the address of its room.
  static std::unique_ptr<letter> around(std::uintptr_t room) {
    return std::unique_ptr<letter>(reinterpret_cast<letter*>(room) - 1);
  }

  static void* operator new(std::size_t) = delete;
  static void operator delete(void* block) { std::free(block); }

  std::uint8_t* room() { return reinterpret_cast<std::uint8_t*>(this + 1); }
  byte_view payload() const { return {reinterpret_cast<const std::uint8_t*>(this + 1), head.size}; }

  bool is_from_peer() const { return may_borrow && peer; }
  byte_view arguments() const {
    return is_from_peer() && head.size == 0 ? peer->arguments() : payload();
  }
  std::span<const wire::loan> loans() const {
    return is_from_peer() ? peer->loans() : std::span<const wire::loan>();
  }

  entry_head head;
  micros arrived = 0;                  // Of a request.
  std::unique_ptr<peer_request> peer;  // Of a request that the kernel did not copy.

 private:
  letter(const entry_head& from, std::size_t size) : head(from) {
    head.size = static_cast<std::uint32_t>(size);
  }
};

}  // namespace ae::group

#endif
