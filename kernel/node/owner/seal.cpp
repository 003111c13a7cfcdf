#include "node/owner/seal.hpp"

#include <cstring>

#include "access/access.hpp"

namespace ae::kernel {

crypto::nonce sealed_owner_head::nonce() const {
  crypto::nonce once;
  std::memcpy(once.data(), bytes_of(envelope).last(once.size()).data(), once.size());
  return once;
}

crypto::sealed_parts sealed_owner_head::parts(std::span<std::uint8_t> body) {
  if (envelope.form == owner_form::announcement) {
    return {.clear = {bytes_of(*this).first(sizeof envelope + sizeof head), body}};
  }
  return {.clear = {bytes_of(envelope)}, .secret = {writable_bytes_of(head), body}};
}

owner_seal::owner_seal(port& machine, const table& plan) : machine_(machine) {
  machine.fill_random(salt_);
  key_ = boot_key(plan, salt_);
}

crypto::digest owner_seal::boot_key(const table& plan, const boot_salt& salt) {
  static constexpr std::array<std::uint8_t, 2> leaf{
      static_cast<std::uint8_t>(access::frame_kind::owner), 0};
  return crypto::hkdf(salt, crypto::hmac_of(plan.node_root(), leaf), {});
}

bool owner_seal::open(sealed_owner_head& packet, std::span<std::uint8_t> body) {
  const bool is_sound = packet.envelope.counter > last_command_ &&
                        crypto::open(key_, packet.nonce(), packet.parts(body), packet.tag);
  if (is_sound) last_command_ = packet.envelope.counter;
  return is_sound;
}

void owner_seal::send(owner_form form, const owner_head& head, std::span<std::uint8_t> body) {
  sealed_owner_head packet{.envelope = {.form = form, .counter = ++last_report_}, .head = head};
  packet.tag = crypto::seal(key_, packet.nonce(), packet.parts(body));
  machine_.send_owner(bytes_of(packet), body);
}

}  // namespace ae::kernel
