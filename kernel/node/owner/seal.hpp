// What keeps the owner's channel to the owner. docs/internals/protocols.md has the format.

#ifndef AE_NODE_OWNER_SEAL_HPP
#define AE_NODE_OWNER_SEAL_HPP

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "crypto/aead.hpp"
#include "node/port.hpp"

namespace ae::kernel {

// The start of every message, in both directions. The kind gives the other fields their meaning.
struct owner_head {
  std::uint8_t kind = 0;
  std::uint8_t detail = 0;
  std::uint16_t reserved = 0;
  std::array<std::uint32_t, 3> words = {};
  micros time = 0;
};

enum class owner_form : std::uint8_t { command = 1, report, announcement };

struct owner_envelope {
  static constexpr std::uint8_t current_version = 2;

  std::uint8_t version = current_version;
  owner_form form = owner_form::command;
  std::uint16_t reserved = 0;
  // These two are the nonce. The node's sender is 0, and each owner picks another.
  std::uint32_t sender = 0;
  std::uint64_t counter = 0;
};

// All of a packet but its body.
struct sealed_owner_head {
  owner_envelope envelope;
  owner_head head;
  crypto::seal_tag tag = {};

  crypto::nonce nonce() const;
  // An announcement is not encrypted, as it is needed to find the key.
  crypto::sealed_parts parts(std::span<std::uint8_t> body);
};

// Each boot has a key of its own, so a command that was recorded in one is of no use in the next.
class owner_seal {
 public:
  using boot_salt = std::array<std::uint8_t, 16>;

  owner_seal(port& machine, const table& plan);
  static crypto::digest boot_key(const table& plan, const boot_salt& salt);

  const boot_salt& salt() const { return salt_; }
  std::uint64_t last_command() const { return last_command_; }

  // Decrypts a command in place. False if it is not the owner's, or is not newer than the last.
  [[nodiscard]] bool open(sealed_owner_head& packet, std::span<std::uint8_t> body);
  // Encrypts the body in place.
  void send(owner_form form, const owner_head& head, std::span<std::uint8_t> body);

 private:
  port& machine_;
  boot_salt salt_;
  crypto::digest key_;
  std::uint64_t last_command_ = 0;
  std::uint64_t last_report_ = 0;
};

}  // namespace ae::kernel

#endif
