// The owner's end of a node's channel, for tests that run the kernel natively.

#ifndef AE_TEST_SUPPORT_OWNER_END_HPP
#define AE_TEST_SUPPORT_OWNER_END_HPP

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "node/owner/seal.hpp"

namespace ae::test {

class owner_end {
 public:
  explicit owner_end(const kernel::table& plan) : plan_(plan) {}

  // Gives the report's head.
  kernel::owner_head hear(byte_view head, byte_view sealed_body) {
    auto packet = take<kernel::sealed_owner_head>(head).value_or(kernel::sealed_owner_head{});
    std::vector<std::uint8_t> body(sealed_body.begin(), sealed_body.end());
    if (packet.envelope.form == kernel::owner_form::announcement) {
      constexpr std::size_t salt_offset = 40;
      kernel::owner_seal::boot_salt salt;
      std::copy_n(body.begin() + salt_offset, salt.size(), salt.begin());
      key_ = kernel::owner_seal::boot_key(plan_, salt);
    }
    if (!crypto::open(key_, packet.nonce(), packet.parts(body), packet.tag)) std::abort();
    return packet.head;
  }

  std::vector<std::uint8_t> command(const kernel::owner_head& head, std::size_t body_size = 0) {
    kernel::sealed_owner_head packet{.envelope = {.sender = 1, .counter = ++counter_},
                                     .head = head};
    std::vector<std::uint8_t> whole(sizeof packet + body_size);
    packet.tag = crypto::seal(key_, packet.nonce(), packet.parts(std::span(whole).last(body_size)));
    std::ranges::copy(bytes_of(packet), whole.begin());
    return whole;
  }

 private:
  const kernel::table& plan_;
  crypto::digest key_ = {};
  std::uint64_t counter_ = 0;
};

// A table with its lists as members says where they are with this.
kernel::extent extent_in(const auto& whole, const auto& rows) {
  const auto offset = reinterpret_cast<const char*>(&rows) - reinterpret_cast<const char*>(&whole);
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(rows.size())};
}

// A frame that grants all that its token did.
inline constexpr std::array<std::uint8_t, 2> plain_grant{
    static_cast<std::uint8_t>(access::frame_kind::grant), 0};

// What a node with this root shares with `client`.
inline crypto::digest pair_key(const crypto::digest& root, std::uint8_t client,
                               std::uint8_t terms) {
  const std::array<std::uint8_t, 8> leaf{static_cast<std::uint8_t>(access::frame_kind::exchange), 6,
                                         terms, 0, client};
  return crypto::hmac_of(root, leaf);
}

}  // namespace ae::test

#endif
