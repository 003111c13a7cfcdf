// What the original's repository declares for every deployment, so that a folder can be imported
// without it. It is read before all other files, which may therefore replace any of it.

/** By the prefix of its `_if` variable: its qualified name, and its file under `//`. */
const interfaces: Record<string, [name: string, file: string]> = {
  agent: ["tos::ae::agent", "agent"],
  alarm: ["tos::ae::services::alarm", "alarm"],
  block_mem: ["tos::ae::services::block_memory", "block_memory"],
  bytestore: ["tos::ae::services::ByteStore", "kvstore"],
  calc: ["tos::ae::services::calculator", "calc"],
  dns: ["tos::ae::services::dns", "dns"],
  echo: ["tos::ae::services::echo", "echo"],
  fs: ["tos::ae::services::filesystem", "file_system"],
  kvstore: ["tos::ae::services::KVStore", "kvstore"],
  logger: ["tos::services::logger", "//src/core/log.yaml"],
  machine: ["tos::ae::services::machine", "machine"],
  nullaryfn: ["tos::ae::nullaryfn", "agent"],
  poll: ["tos::ae::services::poll", "poll"],
  post_analysis: ["social_media::post_analysis", "../impls/social_media/analysis"],
  posts: ["social_media::posts", "../impls/social_media/posts"],
  udp_socket: ["tos::services::udp_socket", "networking"],
  user_group: ["tos::ae::user_group", "group"],
  weather_sensor: ["tos::ae::services::weather_sensor", "weather_sensor"],
};

const implementations: Record<string, [serves: string, slots?: Record<string, string>]> = {
  async_basic_poll: ["poll"],
  async_calc_bench_agent: ["agent", { calc: "calc" }],
  async_poll_bench_agent: ["agent", { poll: "poll" }],
  async_recursive_dns_resolver: ["dns", { b1: "dns", b2: "dns" }],
  basic_analyzer: ["post_analysis"],
  basic_calc: ["calc"],
  basic_echo: ["echo"],
  basic_poll: ["poll"],
  calc_bench_agent: ["agent", { calc: "calc" }],
  dns_bench_agent: ["agent", { dns: "dns" }],
  ephemeral_block: ["block_mem"],
  fatih_kvstore: ["bytestore"],
  final_dns_resolver: ["dns"],
  final_dns_resolver2: ["dns"],
  inmem_bytestore: ["bytestore"],
  inmem_kv: ["kvstore"],
  littlefs: ["fs", { block: "block_mem" }],
  lwip_udp_socket: ["udp_socket"],
  null_weather_sensor: ["weather_sensor"],
  posts_bench_agent: ["agent", { posts: "posts" }],
  posts_manager: ["posts", { analysis: "post_analysis" }],
  sync_recursive_dns_resolver: ["dns", { b1: "dns", b2: "dns" }],
  timestamp: ["nullaryfn"],
  user_group: ["user_group"],
  weather_sampler: ["agent", { alarm: "alarm", sensor: "weather_sensor" }],
};

const interfaceLines = Object.entries(interfaces).map(([key, [name, file]]) => {
  const path = file.startsWith("//") ? file : `//ambience/services/interfaces/${file}.lidl`;
  return `${key}_if = LidlModule("${path}").get_service("${name}")`;
});

const implementationLines = Object.entries(implementations).map(([name, [serves, slots = {}]]) => {
  const deps = Object.entries(slots).map(([slot, key]) => `"${slot}": ${key}_if`);
  return `${name} = ${serves}_if.implement("${name}", deps={${deps.join(", ")}})`;
});

export const builtInPython = `${[...interfaceLines, ...implementationLines].join("\n")}
network(Networks.Internet.UDP)
network(Network("rest-http", NetworkType.RestHttp))
platform("common", node_services=[
    ExternService("logger", logger_if),
    ExternService("alarm", alarm_if),
    ExternService("node_block", block_mem_if)])
platform("x86_64", "common", node_services=[
    ExternService("machine", machine_if),
    ExternService("fs_block", block_mem_if)])
platform("x86_64_pc", "x86_64", importers=[importer("udp-internet")], exporters=[exporter("rest-http")])
platform("x86_64_firecracker", "x86_64", importers=[importer("udp-internet")])
platform("digitalocean_vm", "x86_64", importers=[importer("udp-internet"), importer("DO-SFO2")])
platform("stm32l4", "common", importers=[importer("xbee-home")])
platform("stm32f7", "common", importers=[importer("udp-internet")])
platform("hosted", "common", importers=[importer("udp-internet")])
platform("nrf52840", node_services=[
    ExternService("logger", logger_if),
    ExternService("alarm", alarm_if),
    ExternService("weather_sensor", weather_sensor_if)])
`;
