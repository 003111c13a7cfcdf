#include "service.hpp"
#include "test_card.hpp"

// Takes a frame when it is triggered, and hands it on.
class photographer : public ae::service {
 public:
  ae::task<wildlife::outcome> trigger() {
    // Two sensors may see the same animal.
    if (ae::now() < ready_at_) co_return wildlife::outcome::too_soon;
    ready_at_ = ae::now() + 500ms;

    auto shot = co_await deps.camera.capture();
    if (!shot && shot.error() != ae::error::failed) co_return shot.error();
    if (!shot) ae::log("the camera gave no frame, so this is a test card");
    const auto frame = shot ? wildlife::image{shot->width, shot->height, std::move(shot->pixels)}
                            : test_card(test_cards_++);
    // The same line, wherever `next` is placed.
    co_return co_await deps.next.handle(frame);
  }

 private:
  std::chrono::microseconds ready_at_{};
  std::size_t test_cards_ = 0;
};

AE_SERVICE(photographer);
