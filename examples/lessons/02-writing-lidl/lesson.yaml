format: 1
title: Writing lidl
summary: Describe an interface with a struct, an enum and a vector, and let the studio carry them between computers.

fixed:
  instances:
    logbook: { node: garden }

steps:
  - title: Read the contract
    file: interfaces/garden.lidl
    text: |
      Two computers share no C++ classes, only bytes. A **lidl** file says what those bytes mean, and the studio writes
      the code that packs and checks them.

      This one lets a gardener `add` a measurement of the soil's moisture, in percent, and ask for the `count`. Try both
      in the **Call** tab. The **Tests** tab lists what the checks still miss; you will add those things one by one.
    hints:
      - "`u8` is a whole number from 0 to 255: `std::uint8_t` in C++."

  - title: Add a struct
    file: interfaces/garden.lidl
    text: |
      A procedure has one result, so several values need a struct. Declare this above the service:

      ```
      struct range { lowest: u8; highest: u8; }
      ```

      Add `extremes() -> range;` to the service. The build now fails, since the C++ class lacks it. Press **Add to
      logbook.cpp** under the editor, and fill the function in. There the struct is `garden::range`. With no
      measurements there is no range, so return `ae::error::failed`.
    hints:
      - A function that may fail returns `ae::result<garden::range>`.
      - "`std::ranges::min(readings_)` and `std::ranges::max(readings_)` find the two ends."
      - |
        ```cpp
        ae::result<garden::range> extremes() const {
          if (readings_.empty()) return ae::error::failed;
          return garden::range{std::ranges::min(readings_), std::ranges::max(readings_)};
        }
        ```

  - title: Add an enum
    file: interfaces/garden.lidl
    text: |
      Declare an enum `soil` with the members `unknown`, `dry`, `fine` and `wet`, and a procedure `state()` that gives
      one. Then write it in C++, as before.

      It judges the **latest** measurement: under 30 is `dry`, over 70 is `wet`, and the rest is `fine`. Before the
      first, it is `unknown`.
    hints:
      - An enum looks like `enum colour { red, green }`. In C++ a member is `garden::colour::red`.
      - "`readings_.back()` is the latest, but only if `readings_` is not empty."

  - title: Take a list
    file: interfaces/garden.lidl
    text: |
      Every call over a network costs time and battery. Add `add_all`, with one parameter `percents` of type
      `vector<u8>`. Like `add`, it gives the new count.

      Whoever calls is not your code, so do not trust it. If **any** value is over 100, fail and keep **none**
      of them. In the **Call** tab, type a list as `[10, 20]`.
    hints:
      - "In lidl, `add_all(percents: vector<u8>) -> u32;`. In C++ the parameter is a `std::span<const std::uint8_t>`."
      - Use two loops. The first only looks for a bad value, and the second stores them all.
