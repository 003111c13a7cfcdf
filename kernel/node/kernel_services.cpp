#include "node/kernel_services.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

class listed_services final : public kernel_services {
 public:
  listed_services(node& owner, std::span<const kernel_service_spec> specs)
      : specs_(specs), services_(new std::unique_ptr<kernel_service>[specs.size()]) {
    for (std::size_t index = 0; index < specs.size(); ++index) {
      services_[index] = specs[index].make(owner);
    }
  }

  void begin(call&& incoming) override {
    const auto* spec = find_row(specs_, &kernel_service_spec::instance, incoming.server);
    for (std::uint32_t index = 0; spec != nullptr && index < spec->fingerprints.size(); ++index) {
      if (spec->fingerprints[index] != incoming.procedure) continue;
      return services_[spec - specs_.data()]->serve(index, std::move(incoming));
    }
    incoming.back.finish(error::incompatible);
  }

  micros poll() override {
    micros next = never;
    for (std::size_t index = 0; index < specs_.size(); ++index) {
      next = std::min(next, services_[index]->poll());
    }
    return next;
  }

 private:
  std::span<const kernel_service_spec> specs_;
  std::unique_ptr<std::unique_ptr<kernel_service>[]> services_;
};

}  // namespace

std::unique_ptr<kernel_services> make_kernel_services(node& owner,
                                                      std::span<const kernel_service_spec> specs) {
  return std::make_unique<listed_services>(owner, specs);
}

}  // namespace ae::kernel
