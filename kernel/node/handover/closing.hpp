#ifndef AE_NODE_HANDOVER_CLOSING_HPP
#define AE_NODE_HANDOVER_CLOSING_HPP

#include <cstdint>

#include "base/list.hpp"
#include "node/handover/handover.hpp"
#include "node/overlay/server.hpp"

namespace ae::kernel {

// A draining server's promise to each client: that this boot runs none of its calls after a certain
// one. The client may then send those to the next boot, and they still run at most once.
class closing {
 public:
  // What is left to do for the calls that this boot has taken.
  struct progress {
    std::uint32_t heard = 0;  // It changes with each frame about one, and with each new client.
    bool is_running = false;
    bool has_large_reply = false;  // Which its client is still to say that it has.
    bool has_clients = false;
  };

  // `held` are the calls that have come and have not been taken.
  closing(node& owner, overlay_server& server, list<held_call>& held)
      : node_(owner), server_(server), held_(held) {}

  bool has_made(const call& incoming) const { return incoming.back.to == &server_; }
  // Whether one of the server's calls is among those that this boot may still run.
  bool may_run(const call& incoming);
  // Tells each client, and repeats the small replies, of which no client says that it has them.
  progress tell_clients();
  // For when the node may end at any moment, with no time to tell another.
  void admit_no_client() { server_.channels_.stop_welcoming(); }

 private:
  using record = overlay_server::slot_record;

  struct promise : listed {
    client_id client;
    std::uint32_t last_call = 0;
  };

  bool is_taken(const record& each);
  bool is_allowed(const record& each);
  promise* find(client_id client);
  promise* promise_to(const server_channel& channel);

  node& node_;
  overlay_server& server_;
  list<held_call>& held_;
  owning_list<promise> promises_;
};

}  // namespace ae::kernel

#endif
