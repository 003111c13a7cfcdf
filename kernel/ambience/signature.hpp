#ifndef AE_AMBIENCE_SIGNATURE_HPP
#define AE_AMBIENCE_SIGNATURE_HPP

#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>

#include "ambience/result.hpp"
#include "group/draft.hpp"
#include "wire/wire.hpp"

namespace ae::detail {

// A procedure of an interface. `Result` and `Parameters` are descriptors from kernel/wire.
template <std::uint32_t Fingerprint, class Result, class... Parameters>
struct signature {
  using returned = Result;
  using owned =
      std::conditional_t<std::same_as<Result, wire::nothing>, void, typename Result::owned>;
  using arguments = wire::message<Parameters...>;
  using direct_function = result<owned> (*)(void* self, typename Parameters::argument...);

  static constexpr std::uint32_t fingerprint = Fingerprint;

  // Gives `Template` the types that the procedure takes.
  template <template <class...> class Template, class... First>
  using apply = Template<First..., typename Parameters::argument...>;
};

// Gives `use` a draft of the message.
template <class Message>
auto with_draft(const auto& use, const auto&... values) {
  const auto encode = [&](std::span<std::uint8_t> out, wire::lender* lender) {
    Message::encode_lending(out, lender, values...);
  };
  return use(group::draft(Message::size(values...), encode));
}

}  // namespace ae::detail

#endif
