#include "../server/member.hpp"

class relay : public member {
 public:
  ae::task<std::vector<std::uint8_t>> exchange(std::uint32_t id, std::span<const std::uint8_t> data,
                                               std::uint32_t reply_size) {
    co_return co_await deps.next.exchange(id, data, reply_size);
  }

  ae::task<std::uint32_t> nap(std::uint32_t id, std::span<const std::uint8_t> data,
                              std::uint32_t ms) {
    co_return co_await deps.next.nap(id, data, ms);
  }
};

AE_SERVICE(relay);
