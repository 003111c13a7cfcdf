// gRPC over a Unix socket in the working folder, with one thread on each side and one call in
// flight. Styles: `unary`, and `stream`, where the whole run is one call.

#include <grpcpp/grpcpp.h>

#include <memory>

#include "peer.hpp"
#include "worker.grpc.pb.h"

namespace {

using peer::word;

constexpr const char* address = "unix:grpc.socket";

void leave_out_extras(const auto& set) {
  set(GRPC_ARG_MINIMAL_STACK, 1);
  set(GRPC_ARG_ENABLE_RETRIES, 0);
  set(GRPC_ARG_ENABLE_CHANNELZ, 0);
}

void finish_step(grpc::CompletionQueue& queue) {
  void* tag = nullptr;
  bool is_ok = false;
  peer::require(queue.Next(&tag, &is_ok) && is_ok, "finish a step of a call");
}

bench::Reply reply_to(const bench::Request& request) {
  const std::string& bytes = request.words();
  bench::Reply reply;
  reply.set_answer(
      work::answer({reinterpret_cast<const word*>(bytes.data()), bytes.size() / sizeof(word)}));
  return reply;
}

class server {
 public:
  server() {
    grpc::ServerBuilder builder;
    leave_out_extras([&](const char* name, int value) { builder.AddChannelArgument(name, value); });
    builder.AddListeningPort(address, grpc::InsecureServerCredentials());
    builder.RegisterService(&service_);
    queue_ = builder.AddCompletionQueue();
    running_ = builder.BuildAndStart();
    peer::require(running_ != nullptr, "listen");
  }

  void serve_calls() {
    for (;;) {
      grpc::ServerContext context;
      grpc::ServerAsyncResponseWriter<bench::Reply> writer(&context);
      service_.RequestAnswer(&context, &request_, &writer, queue_.get(), queue_.get(), this);
      finish_step(*queue_);
      writer.Finish(reply_to(request_), grpc::Status::OK, this);
      finish_step(*queue_);
    }
  }

  void serve_stream() {
    grpc::ServerContext context;
    grpc::ServerAsyncReaderWriter<bench::Reply, bench::Request> stream(&context);
    service_.RequestAnswerEach(&context, &stream, queue_.get(), queue_.get(), this);
    for (;;) {
      finish_step(*queue_);
      stream.Read(&request_, this);
      finish_step(*queue_);
      stream.Write(reply_to(request_), this);
    }
  }

 private:
  bench::Worker::AsyncService service_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> running_;
  bench::Request request_;
};

class client {
 public:
  explicit client(const peer::options& given) {
    grpc::ChannelArguments arguments;
    leave_out_extras([&](const char* name, int value) { arguments.SetInt(name, value); });
    const auto channel =
        grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
    stub_ = bench::Worker::NewStub(channel);
    if (given.style == "stream") stream_ = stub_->AnswerEach(&stream_context_);
    request_.mutable_words()->resize(given.load.bytes);
  }

  std::span<word> room() {
    std::string& bytes = *request_.mutable_words();
    return {reinterpret_cast<word*>(bytes.data()), bytes.size() / sizeof(word)};
  }

  void send() {
    if (stream_) return peer::require(stream_->Write(request_) && stream_->Read(&reply_), "stream");
    grpc::ClientContext context;
    grpc::Status status;
    const auto call = stub_->AsyncAnswer(&context, request_, &queue_);
    call->Finish(&reply_, &status, this);
    finish_step(queue_);
    peer::require(status.ok(), "call");
  }

  word receive() const { return reply_.answer(); }

 private:
  grpc::CompletionQueue queue_;
  std::unique_ptr<bench::Worker::Stub> stub_;
  grpc::ClientContext stream_context_;
  std::unique_ptr<grpc::ClientReaderWriter<bench::Request, bench::Reply>> stream_;
  bench::Request request_;
  bench::Reply reply_;
};

}  // namespace

int main(int count, char** words) {
  const peer::options given(count, words);
  // A client that came too soon would wait a second before it tried again.
  std::array<int, 2> ready{};
  peer::require(pipe(ready.data()) == 0, "make a pipe");
  const pid_t server_id = peer::start_server(given, [&] {
    server serving;
    close(ready[1]);
    given.style == "stream" ? serving.serve_stream() : serving.serve_calls();
  });
  close(ready[1]);
  char nothing = 0;
  peer::require(read(ready[0], &nothing, 1) == 0, "wait for the server");
  client calling(given);
  peer::measure(calling, given.load, server_id);
}
