#include "service.hpp"

class relay : public ae::service {
 public:
  ae::task<rest::item> find(std::string_view name, std::span<const std::uint16_t> tags,
                            std::string_view note) {
    co_return co_await deps.shop.find(name, tags, note);
  }

  ae::task<bool> order(std::string_view name, std::uint64_t amount) {
    co_return co_await deps.shop.order(name, amount);
  }
};

AE_SERVICE(relay);
