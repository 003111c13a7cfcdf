#include "ports/linux/kernel/revoked_list.hpp"

#include <algorithm>

#include "node/stored_revocations.hpp"
#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {

revoked_list::revoked_list(const kernel::table& plan, int descriptor) : descriptor_(descriptor) {
  add_built_in(plan);
  if (descriptor_ >= 0) load();
}

bool revoked_list::fits_in(byte_view after_table) {
  const auto built_in = take<kernel::built_in_revocations>(after_table);
  return built_in && built_in->count <= built_in->slots &&
         built_in->count <= after_table.size() / sizeof(access::revocation);
}

void revoked_list::add_built_in(const kernel::table& plan) {
  const auto& built_in = kernel::built_in_revocations::after(plan);
  for (const access::revocation& id : built_in.ids()) {
    if (std::ranges::find(ids_, id) == ids_.end()) ids_.push_back(id);
  }
  most_ = built_in.slots;
}

void revoked_list::load() {
  access::revocation record{};
  const auto read_next = [&] {
    return must(sys::call(sys::number::pread, descriptor_, &record, sizeof record, file_size_),
                "read the file given as --revoked");
  };
  if (read_next() == 0) {
    if (append(kernel::revocations_head)) return;
    give_up({"The file given as --revoked cannot be written."});
  }
  if (record != kernel::revocations_head) {
    give_up({"The file given as --revoked is neither empty nor a list of revoked tokens."});
  }
  // An id that a loss of power cut short is written over by the next.
  for (file_size_ = sizeof record; read_next() == sizeof record; file_size_ += sizeof record) {
    if (file_size_ > most_ * sizeof record) give_up({"The file given as --revoked is too long."});
    if (std::ranges::find(ids_, record) == ids_.end()) ids_.push_back(record);
  }
}

bool revoked_list::add(const access::revocation& id) {
  if (ids_.size() >= most_ || (descriptor_ >= 0 && !append(id))) return false;
  ids_.push_back(id);
  return true;
}

bool revoked_list::append(byte_view bytes) {
  const long written =
      sys::call(sys::number::pwrite, descriptor_, bytes.data(), bytes.size(), file_size_);
  if (written != static_cast<long>(bytes.size())) return false;
  if (sys::call(sys::number::fdatasync, descriptor_) != 0) return false;
  file_size_ += bytes.size();
  return true;
}

}  // namespace ae::linux_port
