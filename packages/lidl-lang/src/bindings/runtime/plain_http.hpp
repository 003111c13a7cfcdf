// A transport over POSIX sockets, with no TLS. It comes last, and only on request, since the
// system's headers claim many plain names.

#ifndef AE_REST_PLAIN_HTTP_HPP
#define AE_REST_PLAIN_HTTP_HPP

#include <netdb.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "rest.hpp"

namespace ae::rest {

class tcp_stream {
 public:
  tcp_stream() = default;
  tcp_stream(const tcp_stream&) = delete;
  tcp_stream& operator=(const tcp_stream&) = delete;
  ~tcp_stream() { close(); }

  // `authority` is `host`, `host:port` or `[v6]:port`. The timeout holds for each wait.
  bool open(const std::string& authority, std::uint32_t timeout_ms) {
    const std::size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
    const std::string port = colon == std::string::npos ? "80" : authority.substr(colon + 1);
    std::string host = authority.substr(0, colon);
    if (host.starts_with('[')) host = host.substr(1, host.size() - 2);

    addrinfo wanted{};
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    if (::getaddrinfo(host.c_str(), port.c_str(), &wanted, &found) != 0) {
      errno = EHOSTUNREACH;
      return false;
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
    timeval timeout{};
    timeout.tv_sec = timeout_ms / 1000;
    timeout.tv_usec = static_cast<suseconds_t>(timeout_ms % 1000) * 1000;
    for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
      close();
      socket_ = ::socket(each->ai_family, each->ai_socktype, each->ai_protocol);
      if (socket_ < 0) continue;
      ::setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
      ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
      if (::connect(socket_, each->ai_addr, each->ai_addrlen) == 0) return true;
    }
    return false;
  }

  [[nodiscard]] bool send_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
  }

  [[nodiscard]] bool receive_all(std::string& bytes) const {
    std::array<char, 4096> chunk{};
    while (const ssize_t count = ::recv(socket_, chunk.data(), chunk.size(), 0)) {
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes.append(chunk.data(), static_cast<std::size_t>(count));
    }
    return true;
  }

 private:
  void close() {
    if (socket_ >= 0) ::close(socket_);
    socket_ = -1;
  }

  int socket_ = -1;
};

inline response parse_response(const std::string& bytes) {
  const std::size_t blank_line = bytes.find("\r\n\r\n");
  if (!bytes.starts_with("HTTP/1.") || blank_line == std::string::npos) {
    return {.body = "the reply is not HTTP"};
  }
  std::string head = bytes.substr(0, blank_line + 2);
  for (char& each : head) each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  const auto header = [&](const std::string& name) -> std::string {
    const std::size_t found = head.find("\r\n" + name + ": ");
    if (found == std::string::npos) return {};
    const std::size_t start = found + name.size() + 4;
    return head.substr(start, head.find('\r', start) - start);
  };
  const std::string body = bytes.substr(blank_line + 4);
  const std::string length = header("content-length");
  if (!length.empty() && length != std::to_string(body.size())) {
    return {.body = "the reply was cut short"};
  }
  const auto status = std::strtol(head.c_str() + std::strlen("HTTP/1.1"), nullptr, 10);
  return {.status = static_cast<int>(status), .content_type = header("content-type"), .body = body};
}

inline response plain_http(const request& sent) {
  constexpr std::string_view scheme = "http://";
  if (!sent.url.starts_with(scheme)) return {.body = "plain_http takes only http:// URLs"};
  const std::size_t path = std::min(sent.url.find('/', scheme.size()), sent.url.size());
  const std::string authority = sent.url.substr(scheme.size(), path - scheme.size());

  // With HTTP/1.0 the reply is never in chunks, and the server hangs up after it.
  std::string text = "POST " + sent.url.substr(path) + " HTTP/1.0\r\nHost: " + authority + "\r\n";
  for (const std::string& header : sent.headers) text += header + "\r\n";
  text += "Content-Length: " + std::to_string(sent.body.size()) + "\r\n\r\n";
  text.append(sent.body.begin(), sent.body.end());

  tcp_stream stream;
  std::string reply;
  if (stream.open(authority, sent.timeout_ms) && stream.send_all(text) &&
      stream.receive_all(reply)) {
    return parse_response(reply);
  }
  const int cause = errno;
  return {.body = std::strerror(cause), .timed_out = cause == EAGAIN};
}

}  // namespace ae::rest

#endif
