// All targets are one program, so that the kernel is compiled once. FUZZ_TARGET names one.

#include <cstdlib>
#include <map>
#include <string_view>

#include "base/fault.hpp"
#include "libc/heap.hpp"
#include "test/fuzz/target.hpp"

// The kernel runs on the host's own heap, where ASan can watch it.
ae::heap_use ae::heap_in_use() { return {}; }

void ae::fail(fault /*reason*/) { std::abort(); }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = [] {
    const std::map<std::string_view, void (*)(fuzz::input&)> targets = {
        {"frames", fuzz::frames},     {"rings", fuzz::rings},   {"lanes", fuzz::lanes},
        {"messages", fuzz::messages}, {"serial", fuzz::serial}, {"xbee", fuzz::xbee},
        {"ethernet", fuzz::ethernet}, {"tokens", fuzz::tokens}, {"capvm", fuzz::capvm},
        {"sleepers", fuzz::sleepers}};
    const char* name = std::getenv("FUZZ_TARGET");
    return targets.at(name != nullptr ? name : "");
  }();
  fuzz::input in(data, size);
  target(in);
  return 0;
}
