// The interfaces of the library's stores. docs/reference/library.md describes them.

export const storesLidl = `namespace ambience;

// In these three, a string holds any bytes. A call carries up to 1,024, and a key or a path has
// 1 to 64. A change is on the device once it is answered, and is made whole or not at all.

struct lookup {
    found: bool;
    value: string;
}

service key_value {
    put(key: string, value: string) -> bool;
    get(key: string) -> lookup;
    /// Whether it was there.
    remove(key: string) -> bool;
    /// In order, up to 16 that come after the one given. Start with "".
    keys(prefix: string, after: string) -> vector<string>;
    clear() -> bool;
}

/// The records from first up to, but not including, next.
struct log_range {
    first: u32;
    next: u32;
}

service append_log {
    /// Gives the record's number.
    append(record: string) -> u32;
    read(number: u32) -> string;
    range() -> log_range;
    /// The numbers go on from where they were.
    clear() -> bool;
}

struct file_info {
    path: string;
    size: u32;
}

service file_system {
    /// Makes a missing file, and gives the file's new size.
    replace(path: string, data: string) -> u32;
    /// Makes a missing file, and gives the file's new size.
    append(path: string, data: string) -> u32;
    /// Makes a missing file, and gives the file's new size.
    write(path: string, offset: u32, data: string) -> u32;
    /// Gives less at the end of the file.
    read(path: string, offset: u32, count: u32) -> string;
    size(path: string) -> u32;
    /// It takes the place of any file that has the new path.
    rename(from: string, to: string) -> bool;
    /// Whether it was there.
    remove(path: string) -> bool;
    /// In order, up to 16 that come after the path given. Start with "".
    list(prefix: string, after: string) -> vector<file_info>;
    clear() -> bool;
}
`;

const overStorage = (served: string, config: string) =>
  `implements: ambience::${served}\nneeds:\n  storage: ambience::storage\nconfig:\n${config}`;

/** Each one's service.yaml. */
export const storeServices = {
  key_value: overStorage("key_value", "  max_keys: { type: u32, default: 128 }\n"),
  append_log: overStorage("append_log", "  drop_oldest: { type: bool, default: false }\n"),
  file_system: overStorage("file_system", "  max_files: { type: u32, default: 64 }\n"),
  partition: overStorage(
    "storage",
    "  first_block: { type: u32, default: 0 }\n  blocks: { type: u32, default: 4 }\n",
  ),
};
