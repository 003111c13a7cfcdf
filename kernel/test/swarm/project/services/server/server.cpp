#include "member.hpp"

class server : public member {
 public:
  static std::span<const std::uint8_t> exchange(std::uint32_t id,
                                                std::span<const std::uint8_t> data,
                                                std::uint32_t reply_size) {
    ae::log("ran", id);
    if (!is_pattern(id, data)) ae::log("garbled", id);
    return pattern(id + 1, reply_size);
  }

  static ae::task<std::uint32_t> nap(std::uint32_t id, std::span<const std::uint8_t> data,
                                     std::uint32_t ms) {
    ae::log("ran", id);
    co_await ae::sleep_for(std::chrono::milliseconds(ms));
    if (!is_pattern(id, data)) ae::log("garbled", id);
    co_return ~id;
  }
};

AE_SERVICE(server);
