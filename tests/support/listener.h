#pragma once

#include <fmt/core.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include "pipeline/platform/file.h"

namespace normbake::test {

/// A port of the test's own on loopback, which never answers.
class Listener {
 public:
  Listener() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    const int socket = socket_.descriptor();
    if (::bind(socket, any, length) != 0 || ::listen(socket, 64) != 0 || ::getsockname(socket, any, &length) != 0)
      throw system_error("listener", "cannot listen");
    url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  }

  [[nodiscard]] const std::string& url() const { return url_; }

  [[nodiscard]] bool has_been_called() const {
    pollfd waiting{socket_.descriptor(), POLLIN, 0};
    return ::poll(&waiting, 1, 0) != 0;
  }

 private:
  File socket_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "listener"};
  std::string url_;
};

}  // namespace normbake::test
