// Two ptys joined by a cable, until standard input ends. It prints their paths. They start with a
// terminal's settings, as a serial port does, so whoever opens one must make it raw.

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

int open_pty() {
  const int master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  if (master < 0 || grantpt(master) != 0 || unlockpt(master) != 0) std::abort();
  // Held open, or the pty would hang up between one user and the next.
  if (open(ptsname(master), O_RDWR | O_NOCTTY) < 0) std::abort();
  std::puts(ptsname(master));
  return master;
}

}  // namespace

int main() {
  std::array<pollfd, 3> ends = {
      {{open_pty(), POLLIN, 0}, {open_pty(), POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  std::fflush(stdout);
  while (poll(ends.data(), ends.size(), -1) > 0 && ends[2].revents == 0) {
    for (const int from : {0, 1}) {
      std::array<char, 4096> bytes{};
      const ssize_t count = read(ends[from].fd, bytes.data(), bytes.size());
      // What does not fit is lost, as on a line with no flow control.
      if (count > 0 && write(ends[1 - from].fd, bytes.data(), count) < 0) continue;
    }
  }
}
