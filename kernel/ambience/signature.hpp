#ifndef AE_AMBIENCE_SIGNATURE_HPP
#define AE_AMBIENCE_SIGNATURE_HPP

#include <cstdint>
#include <optional>

#include "ambience/result.hpp"
#include "base/bytes.hpp"
#include "wire/wire.hpp"

namespace ae::detail {

// A procedure of an interface. `Result` and `Parameters` are descriptors from kernel/wire.
template <std::uint32_t Fingerprint, class Result, class... Parameters>
struct signature {
  using returned = Result;
  using owned = Result::owned;
  using arguments = wire::message<Parameters...>;
  using direct_function = result<owned> (*)(void* self, typename Parameters::argument...);

  static constexpr std::uint32_t fingerprint = Fingerprint;

  // Gives `Template` the types that the procedure takes.
  template <template <class...> class Template, class... First>
  using apply = Template<First..., typename Parameters::argument...>;
};

// Nothing if there is no memory for it.
template <class Message>
std::optional<bytes> encode(const auto&... values) {
  std::optional<bytes> encoded = bytes::allocate(Message::size(values...));
  if (encoded) Message::encode(encoded->span(), values...);
  return encoded;
}

}  // namespace ae::detail

#endif
