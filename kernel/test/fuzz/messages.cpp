// The lidl validator, on a message for each kind of descriptor.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <tuple>

#include "test/fuzz/target.hpp"
#include "wire/wire.hpp"

namespace fuzz {
namespace {

namespace wire = ae::wire;

// As lidl-lang generates them.
enum class valve : std::uint8_t { shut, open, stuck = 9 };
struct label {
  valve state;
  std::string text;
  std::vector<std::int64_t> marks;
};
struct choice : wire::one_of<std::uint8_t, bool, label, double> {};

using valve_type = wire::enumeration<valve, wire::values<0, 1>, wire::values<9, 9>>;
using label_type = wire::structure<label, wire::field<valve_type, &label::state>,
                                   wire::field<wire::string, &label::text>,
                                   wire::field<wire::vector<wire::i64>, &label::marks>>;
using choice_type = wire::tagged<choice, wire::boolean, label_type, wire::f64>;

template <class... D>
struct codec {
  using message = wire::message<D...>;

  static byte_list encode(const auto&... values) {
    byte_list out(message::size(values...));
    message::encode(out, values...);
    return out;
  }

  static std::optional<byte_list> through_views(const byte_list& in) {
    typename message::held held;
    if (!message::decode(in, held)) return std::nullopt;
    return std::apply([](D::argument... values) { return encode(values...); }, held);
  }

  static std::optional<byte_list> through_copies(const byte_list& in) {
    const auto recode = [&](auto&&... values) -> std::optional<byte_list> {
      if (!message::decode_owned(in, values...)) return std::nullopt;
      return encode(values...);
    };
    return recode(typename D::owned{}...);
  }

  static void check(const byte_list& in) {
    const std::optional<byte_list> tidied = through_views(in);
    require(through_copies(in) == tidied, "both ways of decoding agree");
    if (!tidied) return;
    require(through_views(*tidied) == tidied, "what was accepted survives a round trip");
    // Padding can grow it a little.
    require(tidied->size() <= (4 * in.size()) + 8, "shared pointers do not multiply a message");
  }
};

}  // namespace

void messages(input& in) {
  constexpr std::array checks = {
      codec<wire::boolean, valve_type, wire::array<wire::string, 2>>::check,
      codec<wire::vector<wire::boolean>, wire::vector<wire::f64>>::check,
      codec<wire::vector<wire::vector<wire::u16>>, wire::ptr<wire::ptr<wire::u64>>>::check,
      codec<wire::vector<wire::ptr<wire::boolean>>, wire::vector<valve_type>>::check,
      codec<wire::vector<choice_type>>::check,
  };
  const auto check = checks[up_to(in, checks.size() - 1)];
  check(in.ConsumeRemainingBytes<std::uint8_t>());
}

}  // namespace fuzz
