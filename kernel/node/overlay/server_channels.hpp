#ifndef AE_NODE_OVERLAY_SERVER_CHANNELS_HPP
#define AE_NODE_OVERLAY_SERVER_CHANNELS_HPP

#include <cstdint>

#include "access/access.hpp"
#include "base/list.hpp"
#include "node/overlay/session.hpp"

namespace ae::kernel {

// The leaf of the node's root token whose tag a client is given. Only its fields are ever sent.
struct exchange_frame {
  access::frame_kind kind = access::frame_kind::exchange;
  std::uint8_t length = 6;
  std::uint16_t terms = 0;
  std::uint32_t client = 0;
};

// One boot of one client.
struct client_id {
  std::uint32_t node = 0;
  std::uint32_t epoch = 0;

  bool operator==(const client_id&) const = default;
};

struct server_channel : listed {
  client_id client;
  session keys;
  crypto::digest share;  // Ours, to welcome a repeated hello with.
  // The latest of the client's calls that we may have run and no longer have a record of.
  std::uint32_t last_forgotten = 0;
  // A frame has come under its key. Until then, its hello may have been a recording.
  bool is_proven = false;
  // The hop and the route of the latest such frame, by which a draining server reaches the client.
  hop heard_from = {};
  std::uint32_t heard_on = 0;
};

// A server's side of the key exchange. It needs no list of clients, as it derives each one's key.
// It keeps two channels for a client at most: one that is proven, and one that is not yet.
class server_channels {
 public:
  explicit server_channels(node& owner) : node_(owner) {}

  frame_verdict take_hello(hop from, const sealed_head& frame, byte_view body,
                           std::uint16_t slot_limit);
  // Tells the client that its session is not one of this boot's.
  void send_stale(hop to, frame_head head);

  // From now on a hello goes unanswered, and so its client waits for the next boot.
  void stop_welcoming() { is_welcoming_ = false; }

  list<server_channel>& all() { return channels_; }
  server_channel* find(const frame_head& head);
  server_channel* proven_for(client_id client);
  // Ends the client's earlier channel.
  void prove(server_channel& channel);
  void note_forgotten(client_id client, std::uint32_t call);

 private:
  // The head's terms become this node's own, whatever the client asked for.
  crypto::digest pair_key_for(frame_head& head) const;
  server_channel* add(const frame_head& hello, const crypto::digest& pair_key,
                      const greeting& from);

  node& node_;
  owning_list<server_channel> channels_;
  bool is_welcoming_ = true;
};

}  // namespace ae::kernel

#endif
