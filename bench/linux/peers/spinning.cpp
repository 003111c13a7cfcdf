// The floor for two cores: each spins on one cache line that the other writes. It has one style,
// and takes only requests of 32 bytes.

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <new>

#include "peer.hpp"

namespace {

using peer::word;

struct alignas(256) line {
  std::atomic<word> serial = 0;
  std::array<word, 4> words = {};

  void write(word number, const std::array<word, 4>& from) {
    words = from;
    serial.store(number, std::memory_order_release);
  }

  const std::array<word, 4>& read(word number) const {
    while (serial.load(std::memory_order_acquire) != number) {
    }
    return words;
  }
};

struct shared_lines {
  line request;
  line reply;
};

class client {
 public:
  explicit client(shared_lines& lines) : lines_(lines) {}

  std::span<word> room() { return request_; }
  void send() { lines_.request.write(++serial_, request_); }
  word receive() const { return lines_.reply.read(serial_)[0]; }

 private:
  shared_lines& lines_;
  std::array<word, 4> request_ = {};
  word serial_ = 0;
};

}  // namespace

int main(int count, char** words) {
  const peer::options given(count, words);
  peer::require(given.load.bytes == sizeof(line::words), "carry that size");
  void* memory = mmap(nullptr, sizeof(shared_lines), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  peer::require(memory != MAP_FAILED, "share memory");
  shared_lines& lines = *new (memory) shared_lines();
  const pid_t server = peer::start_server(given, [&] {
    for (word serial = 1;; ++serial) {
      lines.reply.write(serial, {work::answer(lines.request.read(serial))});
    }
  });
  client calling(lines);
  peer::measure(calling, given.load, server);
}
