// Linux's system calls on x86-64, with no C library in between. Each gives -errno if it fails.

#ifndef AE_PORTS_LINUX_SYSTEM_HPP
#define AE_PORTS_LINUX_SYSTEM_HPP

#include <array>
#include <cstdint>
#include <type_traits>

namespace ae::sys {

enum class number : long {
  read = 0,
  write = 1,
  open = 2,
  close = 3,
  lseek = 8,
  mmap = 9,
  munmap = 11,
  rt_sigaction = 13,
  rt_sigprocmask = 14,
  rt_sigreturn = 15,
  ioctl = 16,
  pread = 17,
  pwrite = 18,
  msync = 26,
  dup2 = 33,
  setitimer = 38,
  getpid = 39,
  sendfile = 40,
  socket = 41,
  sendto = 44,
  recvfrom = 45,
  bind = 49,
  socketpair = 53,
  setsockopt = 54,
  fork = 57,
  wait4 = 61,
  kill = 62,
  fcntl = 72,
  fdatasync = 75,
  ftruncate = 77,
  getppid = 110,
  sigaltstack = 131,
  prctl = 157,
  setrlimit = 160,
  restart_syscall = 219,
  clock_gettime = 228,
  exit_group = 231,
  ppoll = 271,
  fallocate = 285,
  signalfd4 = 289,
  eventfd2 = 290,
  getrandom = 318,
  memfd_create = 319,
  execveat = 322,
  close_range = 436,
};

inline constexpr long interrupted = -4;      // EINTR
inline constexpr long would_block = -11;     // EAGAIN
inline constexpr long invalid = -22;         // EINVAL
inline constexpr long file_too_large = -27;  // EFBIG

// For open, socket, eventfd2 and signalfd4.
inline constexpr int non_blocking = 04000;
inline constexpr int close_on_exec = 02000000;
// For memfd_create.
inline constexpr int memory_close_on_exec = 1;

// For ppoll.
inline constexpr short input = 1;
inline constexpr short output = 4;
struct poll_request {
  int descriptor;
  short wanted;
  short found = 0;
};

template <class Argument>
long as_word(Argument argument) {
  if constexpr (std::is_pointer_v<Argument> || std::is_null_pointer_v<Argument>) {
    return reinterpret_cast<long>(argument);
  } else {
    return static_cast<long>(argument);
  }
}

template <class... Arguments>
long call(number which, Arguments... arguments) {
  const std::array<long, 6> words{as_word(arguments)...};
  long result = static_cast<long>(which);
  register long fourth asm("r10") = words[3];
  register long fifth asm("r8") = words[4];
  register long sixth asm("r9") = words[5];
  asm volatile("syscall"
               : "+a"(result)
               : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(fourth), "r"(fifth), "r"(sixth)
               : "rcx", "r11", "memory");
  return result;
}

// Or -errno. It moves the file's position.
inline long size_of(int file) {
  constexpr int from_end = 2;
  return call(number::lseek, file, 0, from_end);
}

// An eventfd, by which one process wakes another.
struct doorbell {
  int descriptor = -1;

  void ring() const {
    const std::uint64_t once = 1;
    call(number::write, descriptor, &once, sizeof once);
  }

  void silence() const {
    std::uint64_t rings = 0;
    call(number::read, descriptor, &rings, sizeof rings);
  }
};

}  // namespace ae::sys

#endif
