#include "ports/linux/kernel/groups/shared_file.hpp"

namespace ae::linux_port {

shared_file::shared_file()
    : file_(must(sys::call(sys::number::memfd_create, "ambience", sys::memory_close_on_exec),
                 "make shared memory")) {}

region shared_file::reserve(std::uint64_t size, std::uint32_t copies) {
  const region reserved{size_, whole_pages(size) * copies};
  size_ += reserved.size;
  must(sys::call(sys::number::ftruncate, descriptor(), size_), "size its shared memory");
  return reserved;
}

void shared_file::clear(region part) const {
  constexpr int punch_hole = 3;  // FALLOC_FL_PUNCH_HOLE and FALLOC_FL_KEEP_SIZE
  must(sys::call(sys::number::fallocate, descriptor(), punch_hole, part.offset, part.size),
       "clear shared memory");
}

owned_descriptor new_doorbell() {
  const long made = sys::call(sys::number::eventfd2, 0, sys::non_blocking | sys::close_on_exec);
  return owned_descriptor(must(made, "make an eventfd"));
}

}  // namespace ae::linux_port
