// The C++ half of cross-codec.test.ts, which generates the types and a main that calls `relay`.

#ifndef AE_TEST_RELAY_HPP
#define AE_TEST_RELAY_HPP

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <iostream>
#include <string>
#include <tuple>
#include <vector>

#include "wire/wire.hpp"

namespace test {

using bytes = std::vector<std::uint8_t>;

template <class... D>
struct codec {
  using message = ae::wire::message<D...>;

  static void print(const auto&... values) {
    // Not zero, so that padding which was left alone would show.
    bytes out(message::size(values...), 0xaa);
    message::encode(out, values...);
    for (const std::uint8_t byte : out) std::printf("%02x", byte);
  }

  static void print_owned(const D::owned&... values) { print(values...); }
  static void print_arguments(D::argument... values) { print(values...); }

  // Decodes in both ways, and prints each result encoded again.
  static void echo(const bytes& in) {
    typename message::held held;
    if (message::decode(in, held)) {
      std::apply(print_arguments, held);
    } else {
      std::printf("refused");
    }
    std::printf(" ");

    // One byte off, as `decode_owned` asks for no alignment.
    bytes shifted(in.size() + 1);
    for (std::size_t i = 0; i < in.size(); ++i) shifted[i + 1] = in[i];
    const auto decode = [&](auto&... values) {
      return message::decode_owned(std::span{shifted}.subspan(1), values...);
    };
    std::tuple<typename D::owned...> owned;
    if (std::apply(decode, owned)) {
      std::apply(print_owned, owned);
    } else {
      std::printf("refused");
    }
  }
};

struct handlers {
  void (*echo)(const bytes&);
  void (*print_literal)();
};

// Answers each line `INDEX xHEX` or `INDEX literal` with one line.
inline void relay(std::initializer_list<handlers> messages) {
  std::size_t index = 0;
  for (std::string word; std::cin >> index >> word; std::printf("\n")) {
    const handlers& message = messages.begin()[index];
    if (word == "literal") {
      message.print_literal();
      continue;
    }
    // Of the exact size, so that ASan sees any read past either end.
    bytes in(word.size() / 2);
    for (std::size_t i = 0; i < in.size(); ++i) {
      in[i] = static_cast<std::uint8_t>(std::stoi(word.substr(1 + (2 * i), 2), nullptr, 16));
    }
    message.echo(in);
  }
}

}  // namespace test

#endif
