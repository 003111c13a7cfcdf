format: 1
title: The camera trap's energy budget
summary: A camera on a battery sends every frame over the radio. Find where its energy goes, and keep its work within a budget.

fixed:
  files: [interfaces, services/detector, services/album]
  networks:
    field: { kind: xbee, loss: 2% }
    bench: { kind: radio }
  nodes:
    trap: { platform: nrf52840-dk }
    lodge: { platform: nodejs, networks: [field] }
  instances:
    watcher: { node: trap }
    detector: { service: detector }
    album: { service: album, node: lodge }

steps:
  - title: Find the drain
    file: deployment.yaml
    text: |
      A trap in the forest photographs animals for the `album` at the lodge. Let it run, and open the **Energy** tab.
      How long would the battery of `trap` last?

      A receiver draws current all the time that it is on, even if nobody talks. The trap has two, and one is left
      over from a test on the bench. Get rid of it, and look again.
    hints:
      - Select the network `bench` and press Delete.

  - title: Work only when something happens
    file: services/watcher/watcher.cpp
    text: |
      The other receiver is still most of the drain. A node's `sleep` would turn it off between calls, and the orchard
      example shows that. The part that your code decides is the work: computing and sending. That is what the budget counts.

      The `watcher` takes one frame after another, even of an empty clearing. Its slot `motion` is a sensor that costs
      next to nothing. Wait for that in place of the sleep, and take **one** frame for each movement:

      ```cpp
      auto moved = co_await deps.motion.wait_for_motion();
      ```

      On the trap's card, set the camera to `empty` and click **Wave** to try it.
    hints:
      - The wait ends in `timeout` after 5 s of quiet. That is no movement, so take no frame.
      - "`if (!moved) continue;`"

  - title: Compute before you send
    file: deployment.yaml
    text: |
      Wind moves branches too. The `detector` drops frames with no animal, but it runs at the lodge, so each frame
      of 12,288 bytes has crossed the radio by then.

      Move the detector onto `trap`. It then costs the battery some computing. Compare that with the sending that it
      saves, in the **Energy** tab. For an animal it passes on a thumbnail of 192 bytes.
    hints:
      - Drag `detector` onto the card of `trap`.

  - title: Lose no animal
    file: services/watcher/watcher.cpp
    text: |
      Thrift is no use if the deer is missed. When the radio is down, `handle` ends in an error and the frame is gone.

      Keep the frame and try again, with a sleep between tries, for at least a minute. Do not take a new one, as
      the animal will have left. Each try costs energy, so sleep for several seconds.
    hints:
      - Put a loop around the call to `handle`, and leave it when the call succeeds.
      - |
        ```cpp
        for (int tries = 0; tries < 10; ++tries) {
          if (co_await deps.next.handle(frame->pixels)) break;
          co_await ae::sleep_for(10s);
        }
        ```
