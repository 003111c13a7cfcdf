#ifndef AE_PORTS_LINUX_KERNEL_MACHINE_HPP
#define AE_PORTS_LINUX_KERNEL_MACHINE_HPP

#include <cstdint>

#include "node/port.hpp"
#include "ports/linux/kernel/console.hpp"
#include "ports/linux/kernel/file_options.hpp"
#include "ports/linux/kernel/groups/group_set.hpp"
#include "ports/linux/kernel/images/installation.hpp"
#include "ports/linux/kernel/images/replacer.hpp"
#include "ports/linux/kernel/links.hpp"
#include "ports/linux/kernel/revoked_list.hpp"

namespace ae::linux_port {

// The kernel's port. Destroying it ends every group's process.
class machine final : public kernel::port {
 public:
  explicit machine(installation& installed);

  // Runs a node until its input ends or it asks for a reboot. True if it was that.
  bool run();

 private:
  micros now() override;
  std::uint32_t random() override;
  void reboot() override { wants_reboot_ = true; }
  std::span<const access::revocation> revoked() override { return revoked_.all(); }
  bool revoke(const access::revocation& id) override { return revoked_.add(id); }
  void send_frame(kernel::hop to, byte_view head, byte_view body) override;
  void send_owner(byte_view head, byte_view body) override { owner_.send(head, body); }

  bool runs_groups_alongside() const override { return true; }
  std::uintptr_t start_group(std::uint32_t index) override { return groups_.start(index); }
  bool run_group(std::uint32_t index) override { return groups_.run(index); }
  void stop_group(std::uint32_t index) override { groups_.stop(index); }
  crash_site site_of_crash(std::uint32_t index) override { return groups_.site_of_crash(index); }
  bool read_group(std::uint32_t index, std::uintptr_t from, std::span<std::uint8_t> to) override {
    return groups_.read(index, from, to);
  }
  bool write_group(std::uint32_t index, std::uintptr_t to, byte_view from) override {
    return groups_.write(index, to, from);
  }

  installation& installed_;
  event_loop loop_;
  console_output owner_;
  file_options files_;
  revoked_list revoked_;
  group_set groups_;
  links* links_ = nullptr;
  replacer* replacer_ = nullptr;
  bool wants_reboot_ = false;
};

}  // namespace ae::linux_port

#endif
