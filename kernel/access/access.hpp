// Decides whether a token allows a call. docs/internals/protocols.md has the format and the rules.

#ifndef AE_ACCESS_ACCESS_HPP
#define AE_ACCESS_ACCESS_HPP

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "base/bytes.hpp"
#include "crypto/sha256.hpp"

namespace ae::access {

// Why a call is denied. The numbers are on the wire.
enum class refusal : std::uint8_t {
  none,
  malformed,
  forged,
  revoked,
  expired,
  no_time,
  widened,
  procedure,
  source,
  identity,
  constraint,
};

enum class frame_kind : std::uint8_t {
  grant = 1,
  identity,
  request,
  binding,
  exchange,
  owner,
  update
};

// Of a call's credentials, with an auxiliary token.
inline constexpr std::size_t credentials_limit = 1536;

using request_tag = std::array<std::uint8_t, 16>;
using revocation = std::array<std::uint8_t, 8>;

// What the serving node knows for itself, as the value of a lidl scalar.
class facts {
 public:
  struct value {
    std::uint32_t type;
    std::array<std::uint8_t, 8> bytes;
  };
  // Null for one that it lacks, or has not measured lately.
  virtual const value* find(std::uint32_t name) = 0;

 protected:
  ~facts() = default;
};

struct request {
  std::uint32_t instance = 0;
  std::uint32_t procedure = 0;  // Its fingerprint.
  std::uint32_t source_node = 0;
  byte_view arguments = {};
};

struct circumstances {
  std::span<const std::uint32_t> interface = {};  // The instance's, from `describeInterface`.
  std::span<const revocation> revoked = {};
  facts* known = nullptr;
  std::uint32_t unix_seconds = 0;  // 0 while the node has not been told.
  byte_view address = {};          // Of a REST client: 16 bytes, or none.
};

class leaf_keys;

// The tag of the request as the leaf of a token. Credentials are this, then the token's frames.
request_tag sign(const crypto::digest& token_tag, const request& call, leaf_keys* recent = nullptr);
refusal verify(const crypto::digest& root, byte_view credentials, const request& call,
               const circumstances& now, leaf_keys* recent = nullptr);
// For frames that the kernel holds itself, and so have no tag and are not revoked. There may be
// none.
refusal check(byte_view frames, const request& call, const circumstances& now);
// It takes no key, so a node that only passes a call on can tell.
bool is_revoked(std::uint32_t instance, byte_view credentials, std::span<const revocation> revoked);

}  // namespace ae::access

#endif
