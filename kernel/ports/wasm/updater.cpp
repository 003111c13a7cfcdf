// A simulated board has no slots: the simulator replaces its image from outside.

#include "update/make_updater.hpp"

namespace ae::kernel {
namespace {

class slotless_updater final : public kernel_service {
  void serve(std::uint32_t /*procedure*/, call incoming) override {
    incoming.back.finish(error::incompatible);
  }
};

}  // namespace

std::unique_ptr<kernel_service> make_updater(node& /*owner*/) {
  return std::make_unique<slotless_updater>();
}

}  // namespace ae::kernel
