// The cryptographic half: a kernel with no network links none of it.

#include "access/access.hpp"
#include "access/judge.hpp"
#include "access/leaf_keys.hpp"
#include "access/reader.hpp"

namespace ae::access {
namespace {

// Each frame costs an HMAC before anything is known about the caller.
constexpr std::size_t frame_limit = 16;
constexpr std::size_t frame_head = 2;
constexpr std::size_t tag_size = std::tuple_size_v<request_tag>;

struct presented {
  byte_view leaf_tag = {};
  byte_view frames = {};
};

// A grant, then an identity or nothing.
using presented_pair = std::array<presented, 2>;

// Takes frames up to the end, or to a kind that only a leaf has.
bool take_token(reader& input, presented& token) {
  token.leaf_tag = input.take(tag_size);
  const byte_view start = input.rest();
  std::size_t count = 0;
  for (; input.has_more() && frame_kind{input.rest()[0]} < frame_kind::request; ++count) {
    input.byte();
    input.counted();
  }
  token.frames = start.first(start.size() - input.rest().size());
  return !input.overran() && count > 0 && count <= frame_limit;
}

bool split(byte_view credentials, presented_pair& tokens) {
  reader input(credentials);
  if (credentials.size() > credentials_limit || !take_token(input, tokens[0])) return false;
  if (!input.has_more()) return true;
  return frame_kind{input.byte()} == frame_kind::binding && input.byte() == tag_size &&
         take_token(input, tokens[1]) && !input.has_more();
}

// Of frames that `split` has passed.
byte_view take_frame(reader& frames) { return frames.take(frame_head + frames.rest()[1]); }

crypto::digest tag_of(const crypto::digest& root, byte_view frames) {
  crypto::digest tag = root;
  for (reader chain(frames); chain.has_more();) tag = crypto::hmac_of(tag, take_frame(chain));
  return tag;
}

// No frame of a token has a leaf's kind, so a leaf's tag is never a token's.
struct leaf {
  frame_kind kind;
  byte_view body;
  byte_view after;

  request_tag tag_under(crypto::hmac& key) const {
    key.add(std::array{static_cast<std::uint8_t>(kind), static_cast<std::uint8_t>(body.size())});
    key.add(body);
    key.add(after);
    request_tag tag;
    std::memcpy(tag.data(), key.finish().data(), tag.size());
    return tag;
  }
};

// These two are never inlined, so that a board's stack holds one HMAC at a time.

[[gnu::noinline]] request_tag leaf_tag(const crypto::digest& token_tag, const leaf& last) {
  crypto::hmac key(token_tag);
  return last.tag_under(key);
}

[[gnu::noinline]] request_tag leaf_tag(const crypto::digest& start, byte_view frames,
                                       const leaf& last, leaf_keys& recent) {
  const crypto::hmac* known = recent.find(start, frames);
  crypto::hmac key = known != nullptr ? *known : crypto::hmac(tag_of(start, frames));
  if (known == nullptr) recent.keep(start, frames, key);
  return last.tag_under(key);
}

// Under the token that the frames make of the one whose tag is `start`.
request_tag tag_request(const crypto::digest& start, byte_view frames, const request& call,
                        leaf_keys* recent) {
  const std::array ids = {call.instance, call.procedure, call.source_node};
  const leaf last{frame_kind::request, bytes_of(ids), call.arguments};
  if (recent != nullptr) return leaf_tag(start, frames, last, *recent);
  return leaf_tag(tag_of(start, frames), last);
}

bool has_revoked(std::uint32_t instance, const presented_pair& tokens,
                 std::span<const revocation> revoked) {
  if (revoked.empty()) return false;
  for (const presented& token : tokens) {
    crypto::sha256 so_far;
    so_far.add(bytes_of(instance));
    for (reader chain(token.frames); chain.has_more();) {
      so_far.add(take_frame(chain));
      const crypto::digest id = crypto::sha256(so_far).finish();
      for (const revocation& entry : revoked) {
        if (same(entry, byte_view(id).first(entry.size()))) return true;
      }
    }
  }
  return false;
}

}  // namespace

request_tag sign(const crypto::digest& token_tag, const request& call, leaf_keys* recent) {
  return tag_request(token_tag, {}, call, recent);
}

refusal verify(const crypto::digest& root, byte_view credentials, const request& call,
               const circumstances& now, leaf_keys* recent) {
  presented_pair tokens;
  if (!split(credentials, tokens)) return refusal::malformed;
  const auto& [grant, identity] = tokens;
  if (!crypto::equal(tag_request(root, grant.frames, call, recent), grant.leaf_tag)) {
    return refusal::forged;
  }
  if (!identity.frames.empty()) {
    const request_tag bound =
        leaf_tag(tag_of(root, identity.frames), {frame_kind::binding, grant.leaf_tag, {}});
    if (!crypto::equal(bound, identity.leaf_tag)) return refusal::forged;
  }
  if (has_revoked(call.instance, tokens, now.revoked)) return refusal::revoked;
  judge clauses(call, now);
  clauses.read(identity.frames, frame_kind::identity);
  clauses.read(grant.frames, frame_kind::grant);
  return clauses.verdict();
}

bool is_revoked(std::uint32_t instance, byte_view credentials,
                std::span<const revocation> revoked) {
  presented_pair tokens;
  return split(credentials, tokens) && has_revoked(instance, tokens, revoked);
}

}  // namespace ae::access
