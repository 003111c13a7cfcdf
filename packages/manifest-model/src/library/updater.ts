// kernel/update/updater.cpp has the same types, in the same order.

export const updaterLidl = `namespace ambience;

enum update_slot_state : u8 {
    empty, receiving, ready, on_trial, confirmed,
    interrupted, unreached, crashed, corrupt, too_many_revoked,
}

enum update_refusal : u8 {
    none, damaged, newer_format, other_node, other_platform, other_project,
    replayed, too_large, on_trial, out_of_order, reverted, flash_fault,
}

struct update_slot {
    sequence: u32;
    size: u32;
    received: u32;
    /// The id of the group that crashed in its trial, or 0.
    culprit: u32;
    state: update_slot_state;
    trials: u8;
}

struct update_group {
    id: u32;
    restarts: u32;
    is_up: bool;
}

struct update_status {
    identity: array<u8, 32>;
    uptime_micros: u64;
    running: update_slot;
    spare: update_slot;
    /// Which of a package's two images the board needs.
    spare_index: u32;
    groups: vector<update_group>;
}

/// Served by the kernel of a board that has \`updates\`.
service updater {
    status() -> update_status;
    /// Begins the transfer of a package, or goes on with it.
    offer(header: vector<u8>) -> update_refusal;
    write(offset: u32, piece: vector<u8>) -> update_refusal;
    /// Reboots into the image that was offered, on trial.
    install() -> update_refusal;
}
`;
