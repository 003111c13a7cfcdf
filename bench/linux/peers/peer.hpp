// What the peers share: a client and a server in two processes, each on its core, and one timed
// run.
//
// Usage: PEER STYLE CLIENT_CORE SERVER_CORE BYTES IN_FLIGHT WHOLE WORK_TICKS MICROS

#ifndef BENCH_LINUX_PEER_HPP
#define BENCH_LINUX_PEER_HPP

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "../project/services/server/work.hpp"

namespace peer {

using word = std::uint64_t;

inline void require(bool is_done, const char* action) {
  if (is_done) return;
  std::cerr << "Cannot " << action << ".\n";
  std::_Exit(1);
}

struct options {
  options(int count, char** words) {
    require(count == 9, "understand the arguments");
    const auto number = [&](int index) { return std::stoul(words[index]); };
    style = words[1];
    client_core = number(2);
    server_core = number(3);
    load.bytes = number(4);
    load.in_flight = number(5);
    load.whole = number(6) != 0;
    load.work_ticks = number(7);
    load.micros = number(8);
  }

  std::size_t word_count() const { return load.bytes / sizeof(word); }

  std::string style;
  std::size_t client_core;
  std::size_t server_core;
  work::load load;
};

inline word micros_on(clockid_t clock) {
  timespec reading{};
  require(clock_gettime(clock, &reading) == 0, "read a clock");
  return (reading.tv_sec * 1'000'000) + (reading.tv_nsec / 1000);
}

inline void pin_to(std::size_t core) {
  cpu_set_t only{};
  CPU_SET(core, &only);
  require(sched_setaffinity(0, sizeof only, &only) == 0, "choose a core");
}

// Call it before any thread starts, so that they all keep to the core.
inline pid_t start_server(const options& given, const auto& serve) {
  const pid_t server = fork();
  require(server >= 0, "start the server");
  pin_to(server == 0 ? given.server_core : given.client_core);
  if (server != 0) return server;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  serve();
  std::exit(0);
}

// A client gives `room()` for a request, can `send()` that, and can `receive()` the next answer.
work::tally drive(auto& client, const work::load& load, word micros) {
  std::vector<word> expected(load.in_flight);
  work::meter meter(micros, [] { return micros_on(CLOCK_MONOTONIC); });
  for (word serial = 0; meter.wants_more();) {
    for (word& each : expected) {
      each = work::prepare(client.room(), load, ++serial);
      client.send();
    }
    for (const word each : expected) meter.count(client.receive() == each);
  }
  return meter.total;
}

// Warms up, prints a run as JSON, and stops the server.
void measure(auto& client, const work::load& load, pid_t server) {
  clockid_t server_clock = 0;
  require(clock_getcpuclockid(server, &server_clock) == 0, "find the server's clock");
  const auto busy = [&] { return micros_on(CLOCK_PROCESS_CPUTIME_ID) + micros_on(server_clock); };
  // The first call may wait for a connection.
  const word wrong = drive(client, load, 0).wrong + drive(client, load, load.micros / 8).wrong;
  const word busy_before = busy();
  const work::tally run = drive(client, load, load.micros);
  const word busy_micros = busy() - busy_before;
  std::cout << R"({"calls":)" << run.calls << R"(,"wrong":)" << wrong + run.wrong << R"(,"micros":)"
            << run.micros << R"(,"busyMicros":)" << busy_micros << "}\n";
  kill(server, SIGTERM);
  waitpid(server, nullptr, 0);
}

}  // namespace peer

#endif
