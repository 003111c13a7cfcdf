#ifndef AE_BASE_STATUS_HPP
#define AE_BASE_STATUS_HPP

#include <cstdint>

namespace ae {

// Why a call gave no result. The numbers are on the wire.
enum class error : std::uint8_t {
  timeout = 1,
  crashed,
  denied,
  busy,
  too_large,
  incompatible,
  failed,
};

// How a call ended: well, or with an error.
class status {
 public:
  constexpr status() = default;
  constexpr status(error reason) : code_(static_cast<std::uint8_t>(reason)) {}

  constexpr bool ok() const { return code_ == 0; }
  constexpr std::uint8_t code() const { return code_; }

  // A status may have been copied from the wire, so a code that we do not know reads as `failed`.
  constexpr error reason() const {
    return code_ < static_cast<std::uint8_t>(error::failed) ? error{code_} : error::failed;
  }

 private:
  std::uint8_t code_ = 0;
};

}  // namespace ae

#endif
