#include "service.hpp"

// Asks for names at random, in batches that are open together, and checks every answer.
class asker : public ae::service {
 public:
  ae::task<std::uint32_t> ask(std::uint32_t batches, std::uint32_t size) {
    std::uint32_t right = 0;
    std::vector<std::pair<const names::host*, ae::call<names::answer>>> open;
    for (std::uint32_t batch = 0; batch < batches; ++batch) {
      while (open.size() < size) {
        const names::host& host = any_host();
        open.emplace_back(&host, deps.resolver.resolve(host.name));
      }
      for (auto& [host, call] : open) {
        const auto answer = co_await call;
        if (!answer) co_return answer.error();
        if (answer->found != host->address.empty() && answer->address == host->address) ++right;
      }
      open.clear();
    }
    co_return right;
  }

 private:
  const names::host& any_host() {
    random_ = (random_ * 1664525) + 1013904223;
    return config.hosts[(random_ >> 16U) % config.hosts.size()];
  }

  std::uint32_t random_ = 1;
};

AE_SERVICE(asker);
