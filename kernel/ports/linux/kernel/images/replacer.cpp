#include "ports/linux/kernel/images/replacer.hpp"

#include <algorithm>
#include <utility>

namespace ae::linux_port {
namespace {

// The ids of the groups that are the same in both.
std::vector<std::uint32_t> unchanged_groups(const node_image& running, const node_image& next) {
  const std::span before = running.plan().groups();
  const std::span after = next.plan().groups();
  std::vector<std::uint32_t> ids;
  for (std::uint32_t index = 0; index < before.size(); ++index) {
    const kernel::group_row* row = find_row(after, &kernel::group_row::id, before[index].id);
    if (row != nullptr && has_same_settings(before[index], *row) &&
        std::ranges::equal(running.code_of(index), next.code_of(row - after.data()))) {
      ids.push_back(row->id);
    }
  }
  return ids;
}

bool has_storage(const node_image& image) {
  for (std::uint32_t index = 0; index < image.plan().groups().size(); ++index) {
    if (image.header_of(index).storage != nullptr) return true;
  }
  return false;
}

}  // namespace

replacer::replacer(kernel::node& node, event_loop& loop, int orders, const parts& changed)
    : node_(node), parts_(changed), orders_(orders) {
  if (const auto make = kernel::these_parts.make_adopter) adopter_ = make(node, *this);
  loop.watch(orders_);
}

micros replacer::poll() {
  if (stage_ == stage::booting || (stage_ == stage::adopting && !adopter_->is_adopting())) {
    stage_ = stage::idle;
    orders_.report_running(parts_.installed.image().plan());
  }
  while (std::optional<order> given = orders_.take()) begin(std::move(*given));
  if (!lanes_due_) return never;
  if (now() < *lanes_due_ && !parts_.groups.lanes().have_closed_lanes_emptied()) return *lanes_due_;
  lanes_due_.reset();
  parts_.groups.lanes().shut_closed_lanes();
  if (stage_ == stage::draining) {
    kernel::these_parts.drain(node_, drain_asker_);
  } else {
    begin_adopting();
  }
  return 0;
}

void replacer::empty_lanes(const kernel::table& next, std::span<const std::uint32_t> kept) {
  parts_.groups.lanes().close_for(next, kept);
  lanes_due_ = now() + kernel::drain_limit;
}

void replacer::drain(kernel::return_address asker) {
  if (stage_ == stage::preparing || stage_ == stage::adopting) return asker.finish(error::busy);
  if (stage_ == stage::draining && !lanes_due_) return kernel::these_parts.drain(node_, asker);
  // As in the kernel's drain, a repeat changes only who hears.
  drain_asker_ = asker;
  if (std::exchange(stage_, stage::draining) == stage::draining) return;
  empty_lanes(parts_.installed.image().plan(), {});
}

void replacer::begin(order given) {
  if (stage_ == stage::draining) return orders_.ask_for_restart("it is draining");
  if (stage_ != stage::idle) return orders_.refuse("it is taking another image");
  owned_descriptor copy = node_image::new_copy();
  if (copy.get() < 0) return orders_.ask_for_restart("it may not keep a program in memory");
  std::string problem;
  std::optional<node_image> next =
      node_image::load(given.image_path.c_str(), std::move(copy), problem);
  if (!next) return orders_.refuse(problem);
  const node_image& running = parts_.installed.image();
  if (next->plan().node != running.plan().node) return orders_.refuse("it is another node's");
  for (const std::string& value : given.udp_options) {
    if (parts_.links == nullptr || !parts_.links->can_amend_udp(value)) {
      return orders_.refuse("--udp must give a network and its address as before, then neighbours");
    }
  }
  kept_ = unchanged_groups(running, *next);
  if (const std::string_view reason = reason_to_restart(*next); !reason.empty()) {
    return orders_.ask_for_restart(reason);
  }

  next_ = std::make_unique<node_image>(std::move(*next));
  next_udp_options_ = std::move(given.udp_options);
  if (next_->plan().identity == running.plan().identity) {
    install_now();
    return orders_.report_running(parts_.installed.image().plan());
  }
  empty_lanes(next_->plan(), kept_);
  stage_ = stage::preparing;
}

// Empty if there is none.
std::string_view replacer::reason_to_restart(const node_image& next) const {
  const node_image& running = parts_.installed.image();
  if (!std::ranges::equal(running.kernel_code(), next.kernel_code())) {
    return "the kernel's code differs";
  }
  const auto changes_kernel = [&](const kernel::group_row& row) {
    return row.is_kernel != 0 && std::ranges::find(kept_, row.id) == kept_.end();
  };
  if (std::ranges::any_of(running.plan().groups(), changes_kernel) ||
      std::ranges::any_of(next.plan().groups(), changes_kernel)) {
    return "a kernel group differs";
  }
  if (!adopter_ && running.plan().identity != next.plan().identity) {
    return "it was not built to adopt an image";
  }
  // Groups were told these as they started.
  if (running.plan().message_limit != next.plan().message_limit ||
      running.plan().call_limit != next.plan().call_limit) {
    return "the limits on calls differ";
  }
  if (has_storage(next) && !parts_.groups.has_storage()) return "it needs --storage";
  return {};
}

void replacer::begin_adopting() {
  using enum kernel::adoption_verdict;
  stage_ = stage::adopting;
  const kernel::adoption_verdict verdict = adopter_->begin(next_->table_bytes());
  if (verdict == begun) return;
  stage_ = stage::idle;
  next_.reset();
  parts_.groups.lanes().wire(parts_.installed.image().plan());
  if (verdict == needs_restart) return orders_.ask_for_restart("the kernel's settings differ");
  if (verdict == busy) return orders_.ask_for_restart("it is about to end");
  orders_.refuse(verdict == no_memory ? "the kernel is out of memory" : "its table is malformed");
}

bool replacer::has_same_code(std::uint32_t running_group, std::uint32_t next_group) {
  return std::ranges::equal(parts_.installed.image().code_of(running_group),
                            next_->code_of(next_group));
}

void replacer::switch_to(const kernel::table& /*next*/, std::span<const std::uint32_t> kept_from) {
  install_now();
  parts_.groups.renumber(kept_from);
}

void replacer::install_now() {
  if (!next_) return;
  parts_.revoked.add_built_in(next_->plan());
  node_image earlier = parts_.installed.exchange_image(std::move(*next_));
  next_.reset();
  if (!first_) first_ = std::move(earlier);
  for (const std::string& value : next_udp_options_) {
    parts_.installed.amend_udp(value);
    parts_.links->amend_udp(value);
  }
}

}  // namespace ae::linux_port
