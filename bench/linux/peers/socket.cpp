// A Unix socket, with no framing and no encoding. Styles: `stream`, `datagram`, and `polling`,
// which is datagrams with no sleeping.

#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "peer.hpp"

namespace {

using peer::word;

class socket_end {
 public:
  socket_end(int descriptor, const peer::options& given)
      : descriptor_(descriptor),
        flags_(given.style == "polling" ? MSG_DONTWAIT : MSG_WAITALL),
        request_(given.word_count()) {
    // As much as Linux will give, which only root can take past its usual limit.
    const int room = 16 << 20;
    if (setsockopt(descriptor, SOL_SOCKET, SO_SNDBUFFORCE, &room, sizeof room) != 0) {
      setsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
    }
  }

  std::span<word> room() { return request_; }
  void send() const { write(request_); }
  word receive() const {
    word answer = 0;
    read({&answer, 1});
    return answer;
  }

  void serve() {
    for (;;) {
      read(request_);
      const word answer = work::answer(request_);
      write({&answer, 1});
    }
  }

 private:
  void write(std::span<const word> words) const {
    const std::size_t sent = ::send(descriptor_, words.data(), words.size_bytes(), 0);
    peer::require(sent == words.size_bytes(), "send");
  }

  void read(std::span<word> words) const {
    ssize_t received = 0;
    do {
      received = recv(descriptor_, words.data(), words.size_bytes(), flags_);
    } while (received < 0 && errno == EAGAIN);
    peer::require(static_cast<std::size_t>(received) == words.size_bytes(), "receive");
  }

  int descriptor_;
  int flags_;
  std::vector<word> request_;
};

}  // namespace

int main(int count, char** words) {
  const peer::options given(count, words);
  std::array<int, 2> ends{};
  const int kind = given.style == "stream" ? SOCK_STREAM : SOCK_DGRAM;
  peer::require(socketpair(AF_UNIX, kind, 0, ends.data()) == 0, "make a socket");
  const pid_t server = peer::start_server(given, [&] { socket_end(ends[1], given).serve(); });
  socket_end client(ends[0], given);
  peer::measure(client, given.load, server);
}
