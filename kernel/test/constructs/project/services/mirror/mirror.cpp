#include "service.hpp"

using any = zoo::keeper::implicit::Zoo::call_union;

class mirror : public ae::service {
 public:
  static any echo(const any& value) { return value; }
  std::uint32_t operator_(std::uint32_t more, std::string_view text) const {
    return total_ + more + static_cast<std::uint32_t>(text.size());
  }

  void register_(std::uint32_t amount) { total_ += amount; }

  static ae::result<> throw_(bool fails) {
    if (fails) return ae::error::failed;
    return {};
  }

  ae::task<> co_await_(std::uint32_t amount) {
    co_await ae::sleep_for(1ms);
    total_ += amount;
  }

  static ae::task<ae::result<>> try_(bool fails) {
    co_await ae::sleep_for(1ms);
    if (fails) co_return ae::error::busy;
    co_return {};
  }

  static std::optional<std::string_view> Relay(std::optional<std::string_view> text) {
    return text;
  }

  static std::optional<std::span<const std::uint16_t>> ae_call_(
      std::span<const std::uint16_t> list) {
    if (list.empty()) return std::nullopt;
    return list.subspan(1);
  }

  ae::result<std::optional<std::uint32_t>> switch_(std::optional<bool> wanted) const {
    ae::log("wanted", wanted);
    if (!wanted) return std::nullopt;
    if (*wanted) return total_;
    return ae::error::failed;
  }

 private:
  std::uint32_t total_ = 0;
};

AE_SERVICE(mirror);
