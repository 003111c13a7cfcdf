#include "ports/linux/kernel/file_options.hpp"

#include "ports/linux/group_abi.hpp"
#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/kernel/words.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {

file_options::file_options() {
  const std::span words = command_line();
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (int* const descriptor = descriptor_for(words[at])) {
      ++at;
      *descriptor = parse_descriptor(at < words.size() ? words[at] : "");
    } else {
      others_.push_back(words[at]);
    }
  }
}

int* file_options::descriptor_for(std::string_view option) {
  if (option == "--storage") return &storage_;
  if (option == "--revoked") return &revoked_;
  return option == "--orders" ? &orders_ : nullptr;
}

int file_options::storage() const {
  if (storage_ < 0) give_up({"This node has storage. Give it a file: --storage 3 3<>FILE"});
  const long size = must(sys::size_of(storage_), "use its storage");
  if (size == 0) {
    must(sys::call(sys::number::ftruncate, storage_, storage_size), "size its storage");
  } else if (size != storage_size) {
    give_up({"The file given as --storage is neither empty nor a node's storage."});
  }
  return storage_;
}

}  // namespace ae::linux_port
