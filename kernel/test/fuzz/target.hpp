#ifndef AE_TEST_FUZZ_TARGET_HPP
#define AE_TEST_FUZZ_TARGET_HPP

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace fuzz {

using input = FuzzedDataProvider;
using byte_list = std::vector<std::uint8_t>;

void frames(input& in);
void sleepers(input& in);
void rings(input& in);
void lanes(input& in);
void messages(input& in);
void serial(input& in);
void xbee(input& in);
void ethernet(input& in);
void tokens(input& in);
void capvm(input& in);

inline void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "Broken: %s\n", rule);
  std::abort();
}

inline std::uint32_t up_to(input& in, std::uint32_t most) {
  return in.ConsumeIntegralInRange<std::uint32_t>(0, most);
}

// Of the exact size, so that ASan sees a read past its end.
inline byte_list some_bytes(input& in, std::uint32_t most) {
  return in.ConsumeBytes<std::uint8_t>(up_to(in, most));
}

}  // namespace fuzz

#endif
