// iceoryx, by its leanest interface: an untyped publisher and a polled subscriber each way.
// RouDi must be running.

#include <iceoryx_hoofs/log/logmanager.hpp>
#include <iceoryx_posh/popo/untyped_publisher.hpp>
#include <iceoryx_posh/popo/untyped_subscriber.hpp>
#include <iceoryx_posh/runtime/posh_runtime.hpp>

#include "peer.hpp"

namespace {

using peer::word;
using topic = iox::capro::IdString_t;

volatile std::sig_atomic_t is_stopping = 0;

void register_as(const iox::RuntimeName_t& name) {
  iox::log::LogManager::GetLogManager().SetDefaultLogLevel(iox::log::LogLevel::kError,
                                                           iox::log::LogLevelOutput::kHideLogLevel);
  iox::runtime::PoshRuntime::initRuntime(name);
}

class iceoryx_end {
 public:
  iceoryx_end(const topic& out, const topic& in, const peer::options& given)
      : publisher_({"bench", "worker", out}),
        subscriber_({"bench", "worker", in}),
        word_count_(given.word_count()),
        shares_core_(given.client_core == given.server_core) {
    while (!publisher_.hasSubscribers()) usleep(1000);
  }

  std::span<word> room() { return {loan(word_count_), word_count_}; }
  void send() { publisher_.publish(loaned_); }
  word receive() {
    const word* reply = take();
    const word answer = *reply;
    subscriber_.release(reply);
    return answer;
  }

  void serve() {
    while (const word* request = take()) {
      *loan(1) = work::answer({request, word_count_});
      send();
      subscriber_.release(request);
    }
  }

 private:
  word* loan(std::size_t count) {
    const auto chunk = publisher_.loan(count * sizeof(word));
    peer::require(!chunk.has_error(), "borrow a chunk");
    loaned_ = chunk.value();
    return static_cast<word*>(loaned_);
  }

  // Null once the server is to stop. On one core, plain polling would cost a time slice a message.
  const word* take() {
    while (is_stopping == 0) {
      const auto chunk = subscriber_.take();
      if (!chunk.has_error()) return static_cast<const word*>(chunk.value());
      if (shares_core_) sched_yield();
    }
    return nullptr;
  }

  iox::popo::UntypedPublisher publisher_;
  iox::popo::UntypedSubscriber subscriber_;
  std::size_t word_count_;
  bool shares_core_;
  void* loaned_ = nullptr;
};

}  // namespace

int main(int count, char** words) {
  const peer::options given(count, words);
  const pid_t server = peer::start_server(given, [&] {
    // It must leave in good order, or RouDi would keep its name and its ports.
    std::signal(SIGTERM, [](int) { is_stopping = 1; });
    register_as("ambience-bench-server");
    iceoryx_end("replies", "requests", given).serve();
  });
  register_as("ambience-bench-client");
  iceoryx_end client("requests", "replies", given);
  peer::measure(client, given.load, server);
}
