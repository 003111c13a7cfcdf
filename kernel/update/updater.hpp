// Serves `NODE.updater`, judges this image's trial, and reboots when either calls for it.

#ifndef AE_UPDATE_UPDATER_HPP
#define AE_UPDATE_UPDATER_HPP

#include <cstdint>

#include "node/kernel_services.hpp"
#include "node/node.hpp"
#include "update/installer.hpp"
#include "update/trial.hpp"

namespace ae::update {

struct whereabouts {
  const layout& places;
  std::uint32_t running_index;
  address revocations;  // The running image's list.
  std::uint32_t platform;
};

class updater final : public kernel::kernel_service, kernel::caller {
 public:
  updater(kernel::node& owner, flash& chip, const whereabouts& here);

  void serve(std::uint32_t procedure, kernel::call incoming) override;
  micros poll() override;

 private:
  enum class stage : std::uint8_t { serving, must_drain, draining, drained };

  // The drain is over.
  void finish(std::uint32_t ticket, status outcome, bytes result) override;
  void answer_status(const kernel::call& asked);
  micros watch_trial();

  kernel::node& node_;
  installer installer_;
  evidence seen_;
  stage stage_ = stage::serving;
};

}  // namespace ae::update

#endif
