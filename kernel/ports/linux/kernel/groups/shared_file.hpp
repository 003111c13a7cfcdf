#ifndef AE_PORTS_LINUX_KERNEL_GROUPS_SHARED_FILE_HPP
#define AE_PORTS_LINUX_KERNEL_GROUPS_SHARED_FILE_HPP

#include <cstdint>

#include "ports/linux/kernel/os/mapping.hpp"
#include "ports/linux/kernel/os/owned_descriptor.hpp"

namespace ae::linux_port {

// All that a node's processes share is one sparse file in memory, of which a group has only its own
// parts mapped. No offset is given out twice, so a hole is all that remains of a part.
class shared_file {
 public:
  shared_file();

  int descriptor() const { return file_.get(); }
  // Whole pages of zeros, `copies` times over.
  region reserve(std::uint64_t size, std::uint32_t copies);
  // It reads as zeros again, and takes no memory.
  void clear(region part) const;

 private:
  owned_descriptor file_;
  std::uint64_t size_ = 0;
};

// A part of that file, whose memory goes with it.
class allotment {
 public:
  allotment(shared_file& file, std::uint64_t size, std::uint32_t copies = 1)
      : file_(file), place_(file.reserve(size, copies)) {}
  allotment(const allotment&) = delete;
  allotment& operator=(const allotment&) = delete;
  ~allotment() { file_.clear(place_); }

  region place() const { return place_; }

 private:
  shared_file& file_;
  region place_;
};

// An eventfd.
owned_descriptor new_doorbell();

}  // namespace ae::linux_port

#endif
