// Times libmacaroons at its best: the macaroon is already parsed, and each caveat is an exact
// match.

#include <macaroons.h>

#include <array>
#include <string_view>

#include "timing.hpp"

namespace {

constexpr std::string_view key = "a key of thirty-two bytes in all";
constexpr std::string_view other_key = "another, which forges a macaroon";
constexpr std::string_view instance = "lamp";
constexpr std::array<std::string_view, 5> caveats = {"allow set level", "expires 2000000000",
                                                     "node hall", "level <= 80", "allow set"};

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

macaroon* mint(std::string_view secret) {
  macaroon_returncode error{};
  macaroon* token = macaroon_create(bytes_of(instance), instance.size(), bytes_of(secret),
                                    secret.size(), bytes_of(instance), instance.size(), &error);
  for (const std::string_view caveat : caveats) {
    macaroon* wider = token;
    token = macaroon_add_first_party_caveat(wider, bytes_of(caveat), caveat.size(), &error);
    macaroon_destroy(wider);
  }
  return token;
}

}  // namespace

int main() {
  macaroon_returncode error{};
  macaroon_verifier* verifier = macaroon_verifier_create();
  for (const std::string_view caveat : caveats) {
    macaroon_verifier_satisfy_exact(verifier, bytes_of(caveat), caveat.size(), &error);
  }
  const auto accepts = [&](const macaroon* token) {
    return macaroon_verify(verifier, token, bytes_of(key), key.size(), nullptr, 0, &error) == 0;
  };
  return print_time_of(accepts, mint(key), mint(other_key));
}
