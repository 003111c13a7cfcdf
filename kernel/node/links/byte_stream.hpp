#ifndef AE_NODE_LINKS_BYTE_STREAM_HPP
#define AE_NODE_LINKS_BYTE_STREAM_HPP

#include <cstdint>
#include <optional>

#include "node/links/serial_line.hpp"

namespace ae::kernel {

// A UART, or anything like one. It may lose or damage bytes.
class byte_stream : public byte_sink {
 public:
  // Follows the last `put` of each packet.
  virtual void flush() = 0;
  // The next byte that has come, if any. It never waits.
  virtual std::optional<std::uint8_t> take() = 0;

 protected:
  ~byte_stream() = default;
};

}  // namespace ae::kernel

#endif
