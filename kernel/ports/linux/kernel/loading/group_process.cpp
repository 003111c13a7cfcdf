#include "ports/linux/kernel/loading/group_process.hpp"

#include <array>
#include <string_view>

#include "ports/linux/kernel/loading/guard.hpp"
#include "ports/linux/kernel/loading/loaded_group.hpp"
#include "ports/linux/kernel/loading/sandbox.hpp"

namespace ae::linux_port {
namespace {

constexpr std::array<const char*, 2> group_command{"ambience-group", nullptr};
constexpr int kill_signal = 9;
// The process reads its launch from a socket that it has as this descriptor.
constexpr int launch_socket = 0;

// Both ends are one program, so records cross as they are.
template <class Record>
std::span<std::uint8_t> storage_of(Record* first, std::size_t count = 1) {
  return {reinterpret_cast<std::uint8_t*>(const_cast<std::remove_const_t<Record>*>(first)),
          count * sizeof(Record)};
}

bool send_launch(int socket, const launch& given) {
  const std::array counts{given.instances.size(), given.pairs.size()};
  return write_all(socket, storage_of(&given.group)) && write_all(socket, storage_of(&counts)) &&
         write_all(socket, storage_of(given.instances.data(), counts[0])) &&
         write_all(socket, storage_of(given.pairs.data(), counts[1]));
}

launch receive_launch() {
  const auto receive = [](std::span<std::uint8_t> to) {
    if (!read_all(launch_socket, to)) exit_process(2);
  };
  launch given;
  std::array<std::size_t, 2> counts{};
  receive(storage_of(&given.group));
  receive(storage_of(&counts));
  given.instances.resize(counts[0]);
  given.pairs.resize(counts[1]);
  receive(storage_of(given.instances.data(), counts[0]));
  receive(storage_of(given.pairs.data(), counts[1]));
  return given;
}

[[noreturn]] void become_group(const launch& given, int socket, long kernel) {
  constexpr int set_parent_death_signal = 1;
  sys::call(sys::number::prctl, set_parent_death_signal, kill_signal);
  if (sys::call(sys::number::getppid) != kernel) exit_process(2);

  const launch::fixed_part& group = given.group;
  std::vector<int> kept = given.others_doorbells();
  kept.insert(kept.end(), {group.executable, group.shared_file, group.own_doorbell.descriptor});
  if (group.storage_file >= 0) kept.push_back(group.storage_file);
  constexpr int set_flags = 2;  // F_SETFD
  for (const int each : kept) sys::call(sys::number::fcntl, each, set_flags, 0);
  sys::call(sys::number::dup2, socket, launch_socket);
  execute(group.executable, group_command.data());
}

}  // namespace

group_process::group_process(const launch& given) {
  constexpr int local = 1;
  constexpr int stream = 1;
  std::array<int, 2> ends{};
  if (sys::call(sys::number::socketpair, local, stream | sys::close_on_exec, 0, ends.data()) < 0) {
    return;
  }
  const long kernel = sys::call(sys::number::getpid);
  id_ = sys::call(sys::number::fork);
  if (id_ == 0) become_group(given, ends[1], kernel);
  sys::call(sys::number::close, ends[1]);
  if (send_launch(ends[0], given)) read_all(ends[0], storage_of(&mailbox_address_));
  sys::call(sys::number::close, ends[0]);
}

group_process::~group_process() {
  if (has_ended()) return;
  sys::call(sys::number::kill, id_, kill_signal);
  sys::call(sys::number::wait4, id_);
}

void group_process::reap() {
  constexpr int without_waiting = 1;
  if (!has_ended() && sys::call(sys::number::wait4, id_, nullptr, without_waiting) != 0) id_ = 0;
}

bool is_group_process() {
  return command_line().size() == 1 && std::string_view(command_line()[0]) == group_command[0];
}

void run_group_process() {
  map_heap(std::size_t{4} * 1024 * 1024);
  catch_signals([] { exit_process(1); });
  const launch given = receive_launch();
  set_clock_origin(given.group.clock_origin);
  loaded_group group(given);
  const std::uintptr_t mailbox_address = group.mailbox_address();
  write_all(launch_socket, storage_of(&mailbox_address));
  enter_sandbox(group.descriptor(), given.others_doorbells(), given.group.storage_file >= 0);

  event_loop loop;
  loop.watch(group);
  while (!group.has_crashed()) {
    if (group.next_due() != 0) loop.wait(group.next_due());
    group.poll();
  }
  exit_process(1);
}

}  // namespace ae::linux_port
