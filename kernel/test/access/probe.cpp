// Runs the kernel's verifier on questions from verifier.ts.

#include "test/support/probe.hpp"

#include <array>
#include <cstdint>
#include <cstring>

#include "access/capvm.cpp"
#include "access/credentials.cpp"
#include "access/judge.cpp"
#include "access/leaf_keys.cpp"
#include "access/number.cpp"
#include "access/reader.cpp"
#include "crypto/aead.cpp"
#include "crypto/sha256.cpp"
#include "crypto/sha256_block.cpp"

namespace {

using namespace ae;

enum class operation : std::uint8_t { verify, check, sign };

// A question's fields are not aligned.
template <class Row>
class rows {
 public:
  explicit rows(byte_view from) : count_(from.size() / sizeof(Row)) {
    std::memcpy(all_.data(), from.data(), from.size());
  }

  std::span<const Row> view() const { return {all_.data(), count_}; }

 private:
  std::array<Row, 256> all_;
  std::size_t count_;
};

class listed_facts final : public access::facts {
 public:
  explicit listed_facts(byte_view from) : all_(from) {}

  const value* find(std::uint32_t name) override {
    for (const fact& each : all_.view()) {
      if (each.name == name) return &each.latest;
    }
    return nullptr;
  }

 private:
  struct fact {
    std::uint32_t name;
    value latest;
  };

  rows<fact> all_;
};

// Whatever earlier questions have left here, and whatever this one does, changes no answer.
access::leaf_keys recent;

template <class Ask>
void say_however_asked(Ask ask) {
  const auto answer = ask(nullptr);
  const auto while_keeping = ask(&recent);
  const auto once_kept = ask(&recent);
  if (while_keeping == answer && once_kept == answer) probe::say(bytes_of(answer));
}

}  // namespace

void probe::answer(std::uint8_t asked, const fields& in) {
  const auto& [key, credentials, numbers, arguments, described, revoked, facts, address] = in;
  const auto [instance, procedure, source, seconds] = as<std::array<std::uint32_t, 4>>(numbers);
  const rows<std::uint32_t> interface(described);
  const rows<access::revocation> revocations(revoked);
  listed_facts known(facts);
  const access::request call{instance, procedure, source, arguments};
  const access::circumstances now{interface.view(), revocations.view(), &known, seconds, address};
  switch (operation{asked}) {
    case operation::verify:
      return say_however_asked([&](access::leaf_keys* keys) {
        return access::verify(as<crypto::digest>(key), credentials, call, now, keys);
      });
    case operation::check:
      return say(bytes_of(access::check(credentials, call, now)));
    case operation::sign:
      return say_however_asked([&](access::leaf_keys* keys) {
        return access::sign(as<crypto::digest>(key), call, keys);
      });
  }
}
