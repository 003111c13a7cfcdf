// Times the kernel's verifier on a call that measure.ts passes in hexadecimal.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "access/access.hpp"
#include "timing.hpp"

namespace {

template <class Element>
std::vector<Element> from_hex(const std::string& text) {
  constexpr std::size_t digits = 2 * sizeof(Element);
  std::vector<Element> elements;
  for (std::size_t at = 0; at < text.size(); at += digits) {
    elements.push_back(static_cast<Element>(std::stoul(text.substr(at, digits), nullptr, 16)));
  }
  return elements;
}

}  // namespace

int main(int count, char** words) {
  using namespace ae;
  if (count != 6) return 2;
  crypto::digest root{};
  const auto key = from_hex<std::uint8_t>(words[1]);
  const auto credentials = from_hex<std::uint8_t>(words[2]);
  const auto arguments = from_hex<std::uint8_t>(words[3]);
  const auto numbers = from_hex<std::uint32_t>(words[4]);
  const auto interface = from_hex<std::uint32_t>(words[5]);
  if (key.size() != root.size() || numbers.size() != 4) return 2;
  std::ranges::copy(key, root.begin());

  const access::request call{numbers[0], numbers[1], numbers[2], arguments};
  const access::circumstances now{.interface = interface, .unix_seconds = numbers[3]};
  auto forged = credentials;
  forged.front() ^= 1U;
  const auto accepts = [&](const std::vector<std::uint8_t>& given) {
    return access::verify(root, given, call, now) == access::refusal::none;
  };
  return print_time_of(accepts, credentials, forged);
}
