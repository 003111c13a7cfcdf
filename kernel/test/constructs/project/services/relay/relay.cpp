#include "service.hpp"

using any = zoo::keeper::implicit::Zoo::call_union;

// Passes every call on, so that each crosses whatever lies between it and the mirror.
class relay : public ae::service {
 public:
  ae::task<any> echo(const any& value) const { co_return co_await deps.default_.echo(value); }

  ae::task<std::uint32_t> operator_(std::uint32_t more, std::string_view text) const {
    co_return co_await deps.default_.operator_(more + config.const_.value_or(0), text);
  }

  ae::task<ae::result<>> register_(std::uint32_t amount) const {
    co_return co_await deps.virtual_.register_(amount);
  }

  ae::task<ae::result<>> throw_(bool fails) const {
    co_return co_await ae::with_timeout(1s, deps.virtual_.throw_(fails));
  }

  ae::task<> co_await_(std::uint32_t amount) const {
    co_await ae::when_all(deps.virtual_.co_await_(amount), deps.virtual_.try_(false));
  }

  ae::task<ae::result<>> try_(bool fails) const { co_return co_await deps.virtual_.try_(fails); }

  ae::task<std::optional<std::string>> Relay(const std::optional<std::string>& text) const {
    co_return co_await deps.virtual_.Relay(text);
  }

  ae::task<std::optional<std::vector<std::uint16_t>>> ae_call_(
      std::span<const std::uint16_t> list) const {
    co_return co_await deps.virtual_.ae_call_(list);
  }

  ae::task<std::optional<std::uint32_t>> switch_(std::optional<bool> wanted) const {
    co_return co_await deps.virtual_.switch_(wanted);
  }
};

AE_SERVICE(relay);
