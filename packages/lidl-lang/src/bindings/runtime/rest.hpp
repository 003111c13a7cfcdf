// What every C++ client shares. A call is a wire message, in an HTTP request to a REST export.

#ifndef AE_REST_HPP
#define AE_REST_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "wire/wire.hpp"

namespace ae::rest {

// A POST.
struct request {
  std::string url;
  // Each is a whole line, such as `Ambience-Within: 500ms`.
  std::vector<std::string> headers;
  std::vector<std::uint8_t> body;
  // When to stop waiting.
  std::uint32_t timeout_ms = 0;
};

struct response {
  // 0 if no whole answer came. The body may then say why.
  int status = 0;
  std::string content_type{};
  std::string body{};
  bool timed_out = false;
};

struct connection {
  // The export's, as `ambience run` prints it: `http://127.0.0.1:8080/thermostat`.
  std::string url;
  // From `ambience token`.
  std::string token;
  // `ae::rest::plain_http`, or your own. It must follow no redirect and repeat no request.
  std::function<response(const request&)> transport;
  // An identity token, if the token names a holder.
  std::string identity{};
  // Each call's deadline, 60,000 at most.
  std::uint32_t within_ms = 5000;
};

// After `timeout`, `crashed`, `unreachable` or `bad_reply`, the call may have run.
struct failure {
  // The HTTP status, or 0 if no answer came.
  int status = 0;
  // Such as `denied`.
  std::string error;
  std::string message;
  // With `denied`: why, such as `expired`.
  std::string reason{};
};

// Test it, then use `*r`, `r->field` or `r.error()`.
template <class T = std::monostate>
class [[nodiscard]] result {
 public:
  result(T value) : held_(std::in_place_index<0>, std::move(value)) {}
  result(failure error) : held_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return held_.index() == 0; }
  const T& operator*() const { return std::get<0>(held_); }
  const T* operator->() const { return &std::get<0>(held_); }
  [[nodiscard]] const failure& error() const { return std::get<1>(held_); }

 private:
  std::variant<T, failure> held_;
};

template <std::uint32_t Fingerprint, class Result, class... Parameters>
struct procedure {
  static constexpr std::uint32_t fingerprint = Fingerprint;
  using request = wire::message<Parameters...>;
  using reply = wire::message<Result>;
  using result = Result::owned;
};

inline constexpr std::string_view message_type = "application/vnd.ambience.lidl";

// A member of the export's failure, which is one flat JSON object of strings.
inline std::string member_of(std::string_view json, const std::string& name) {
  const std::string opening = '"' + name + "\":\"";
  const std::size_t found = json.find(opening);
  if (found == std::string_view::npos) return {};
  std::string text;
  for (std::size_t at = found + opening.size(); at < json.size() && json[at] != '"'; ++at) {
    if (json[at] == '\\' && at + 1 < json.size()) ++at;
    text += json[at];
  }
  return text;
}

inline failure failure_of(const connection& to, const response& answer) {
  const auto& [status, content_type, body, timed_out] = answer;
  if (status == 0) {
    return {0, timed_out ? "timeout" : "unreachable", to.url + " gave no answer (" + body + ")."};
  }
  std::string error = member_of(body, "error");
  if (status == 200 || error.empty()) return {status, "bad_reply", to.url + " is not an export."};
  return {status, std::move(error), member_of(body, "message"), member_of(body, "reason")};
}

// A line end in a token or a URL would start a header of its own.
inline bool is_one_word(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char each) { return each > ' ' && each <= '~'; });
}

inline request request_for(const connection& to, std::string_view name, std::uint32_t fingerprint) {
  // The export answers `timeout` itself. This much later, the client stops waiting for that.
  constexpr std::uint32_t grace_ms = 5000;
  request made{
      .url = to.url + (to.url.ends_with('/') ? "" : "/") + std::string(name),
      .headers = {"Authorization: Bearer " + to.token, "Content-Type: " + std::string(message_type),
                  "Ambience-Fingerprint: " + std::to_string(fingerprint),
                  "Ambience-Within: " + std::to_string(to.within_ms) + "ms"},
      .body = {},
      .timeout_ms = to.within_ms + grace_ms,
  };
  if (!to.identity.empty()) made.headers.push_back("Ambience-Identity: " + to.identity);
  return made;
}

template <class Procedure>
result<typename Procedure::result> call(const connection& to, std::string_view name,
                                        const auto&... arguments) {
  if (!to.transport || !is_one_word(to.url + to.token + to.identity)) {
    return failure{0, "bad_request", "Give a transport, and a URL and tokens of one word each."};
  }
  request sent = request_for(to, name, Procedure::fingerprint);
  sent.body.resize(Procedure::request::size(arguments...));
  Procedure::request::encode(sent.body, arguments...);

  const response answer = to.transport(sent);
  const std::vector<std::uint8_t> bytes(answer.body.begin(), answer.body.end());
  typename Procedure::result value{};
  const bool is_message = answer.status == 200 && answer.content_type == message_type;
  if (is_message && Procedure::reply::decode_owned(bytes, value)) return value;
  return failure_of(to, answer);
}

}  // namespace ae::rest

#endif
