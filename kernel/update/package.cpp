#include "update/package.hpp"

#include <bit>
#include <cstring>

#include "access/access.hpp"
#include "crypto/aead.hpp"

namespace ae::update {
namespace {

constexpr std::uint32_t package_magic = 0x5055'4D41;  // "AMUP"
constexpr std::uint32_t package_format = 1;

struct package_header {
  package_terms terms;
  crypto::digest tag;
  // It tells a damaged header from another project's.
  std::array<std::uint8_t, 4> checksum;
};

enum class purpose : std::uint8_t { header = 1, pieces };

crypto::digest derive(const addressee& board, purpose use, const package_terms& terms) {
  constexpr std::array<std::uint8_t, 2> leaf{static_cast<std::uint8_t>(access::frame_kind::update)};
  crypto::hmac derived(crypto::hmac_of(board.node_root, leaf));
  derived.add(bytes_of(use));
  derived.add(bytes_of(terms));
  return derived.finish();
}

bool has_its_checksum(const package_header& header) {
  crypto::sha256 hash;
  hash.add(bytes_of(header).first(sizeof header - sizeof header.checksum));
  const crypto::digest whole = hash.finish();
  return crypto::equal(byte_view(whole).first(sizeof header.checksum), header.checksum);
}

}  // namespace

refusal package::open_header(byte_view header, const addressee& board) {
  byte_view start = header;
  if (take<std::uint32_t>(start) != package_magic) return refusal::damaged;
  if (take<std::uint32_t>(start) > package_format) return refusal::newer_format;
  const std::optional<package_header> given = take<package_header>(header);
  if (!given || !header.empty() || !has_its_checksum(*given)) return refusal::damaged;
  terms_ = given->terms;
  if (terms_.node != board.node) return refusal::other_node;
  if (terms_.platform != board.platform) return refusal::other_platform;
  if (!crypto::equal(given->tag, derive(board, purpose::header, terms_))) {
    return refusal::other_project;
  }
  key_ = derive(board, purpose::pieces, terms_);
  return refusal::none;
}

byte_view package::open_piece(std::uint32_t slot_index, std::uint32_t offset,
                              std::span<std::uint8_t> sealed) const {
  crypto::seal_tag tag;
  if (sealed.size() < sizeof tag) return {};
  const std::span<std::uint8_t> text = sealed.first(sealed.size() - sizeof tag);
  std::memcpy(tag.data(), sealed.last(sizeof tag).data(), sizeof tag);
  const auto once = std::bit_cast<crypto::nonce>(std::array<std::uint32_t, 3>{slot_index, offset});
  return crypto::open(key_, once, {.secret = {text}}, tag) ? text : byte_view{};
}

}  // namespace ae::update
