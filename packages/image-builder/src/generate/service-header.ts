import {
  cppArgumentType,
  cppComment,
  cppDescriptor,
  cppName,
  cppOwnedType,
  cppTypes,
  type Interface,
  type Procedure,
} from "@ambience/lidl-lang";
import { idOf, type ServiceDefinition } from "@ambience/manifest-model";

/** A name of the manifest as C++ spells it. */
const identifier = (name: string) => cppName(name.replaceAll("-", "_"));

/** The id keeps `a-b` and `a_b` apart. */
export function serviceSymbol(service: string): string {
  return `ae_service_${service.replace(/[-.]/g, "_")}_${idOf(service).toString(16)}`;
}

/** The `service.hpp` of one service. */
export function serviceHeader(service: ServiceDefinition): string {
  const interfaces = [service.implements, ...service.needs.map((need) => need.interface)];
  const fields = interfaces
    .flatMap(({ procedures }) => procedures)
    .flatMap(({ parameters, result }) => [...parameters, { type: result }]);
  const wiring = service.forwards ? forwarder(service) : dependencies(service);
  return `// Generated from ${service.folder}/service.yaml.

#pragma once

#include "ambience/ambience.hpp"

${cppTypes([...fields, ...service.config].map(({ type }) => type))}
namespace ae::generated {

${[wiring, configuration(service), dispatch(service.implements)].join("\n\n")}

}  // namespace ae::generated

namespace ae {

class service {
 public:
  const generated::dependencies deps{};
  const generated::configuration config = generated::configuration::ae_read();
};

}  // namespace ae

using namespace std::chrono_literals;

#define AE_SERVICE(name) \\
  extern "C" const ::ae::group::service_type ${serviceSymbol(service.name)} = \\
      ::ae::generated::describe<class name>()
`;
}

function signature({ fingerprint, result, parameters }: Procedure): string {
  const descriptors = [result, ...parameters.map(({ type }) => type)].map(cppDescriptor);
  return `::ae::detail::signature<0x${fingerprint.toString(16)}, ${descriptors.join(", ")}>`;
}

function parameterList({ parameters }: Procedure): string {
  return parameters.map(({ name, type }) => `${cppArgumentType(type)} ${cppName(name)}`).join(", ");
}

function client(name: string, { name: served, procedures }: Interface): string {
  const methods = procedures.map((procedure) => {
    const names = procedure.parameters.map((parameter) => cppName(parameter.name));
    const head = `${cppName(procedure.name)}(${parameterList(procedure)})`;
    const comment = cppComment(procedure).map((line) => `  ${line}\n`);
    return `${comment.join("")}  ::ae::call<${cppOwnedType(procedure.result)}> ${head} const {
    return this->ae_call<${signature(procedure)}>(${names.join(", ")});
  }\n`;
  });
  return `// ${served}\nstruct ${name} : ::ae::detail::client {\n${methods.join("")}};\n\n`;
}

function dependencies({ needs }: ServiceDefinition): string {
  const typeOf = (slot: string) => `ae_${slot.replaceAll("-", "_")}_client`;
  const clients = needs.map((need) => client(typeOf(need.slot), need.interface));
  const members = needs.map(
    ({ slot }, index) =>
      `  ${typeOf(slot)} ${identifier(slot)}{{::ae::detail::server_in_slot(${index})}};\n`,
  );
  return `${clients.join("")}struct dependencies {\n${members.join("")}};`;
}

/** Slots that are all alike, and a class whose procedures go to its relay's `pass_on`. */
function forwarder({ implements: served, needs }: ServiceDefinition): string {
  const slots = needs.map((_, index) => `      {::ae::detail::server_in_slot(${index})},\n`);
  const methods = served.procedures.map((procedure) => {
    const names = procedure.parameters.map((parameter) => cppName(parameter.name));
    return `  auto ${cppName(procedure.name)}(${parameterList(procedure)}) {
    return this->ae_relay.template pass_on<${signature(procedure)}>(${names.join(", ")});
  }\n`;
  });
  return `struct dependencies {
  std::vector<::ae::detail::client> slots{
${slots.join("")}  };
};

// ${served.name}
template <class AE_RELAY>
struct ae_forwarder {
${methods.join("")}
  AE_RELAY ae_relay;
};`;
}

function configuration({ config }: ServiceDefinition): string {
  const members = config.map(
    ({ name, type }) => `  ${cppOwnedType(type)} ${identifier(name)}{};\n`,
  );
  const descriptors = config.map(({ type }) => cppDescriptor(type));
  const fields = config.map(({ name }) => `read.${identifier(name)}`);
  return `struct configuration {
${members.join("")}
  static auto ae_read() {
    struct configuration read;
    ::ae::detail::read_config<${descriptors.join(", ")}>(${fields.join(", ")});
    return read;
  }
};`;
}

function dispatch({ name: served, procedures }: Interface): string {
  const entries = procedures.map((procedure) => {
    const name = cppName(procedure.name);
    const result = cppOwnedType(procedure.result);
    const declaration = `${result} ${name}(${parameterList(procedure)})`;
    const message =
      `the procedure \`${name}\` of ${served} is missing or has the wrong type: declare a public ` +
      `\`${declaration}\`, with ae::task<${result}> as its result if it waits`;
    // The leading `::` of a qualified name is only noise in a message.
    return `    AE_PROCEDURE(Service, ${name},
                 "${message.replace(/(?<![\w>])::/g, "")}",
                 ${signature(procedure)}),\n`;
  });
  const runIsProcedure = procedures.some(({ name }) => name === "run");
  return `template <class Service>
constexpr std::array<::ae::group::procedure_type, ${procedures.length}> procedures = {
${entries.join("")}};

template <class Service>
constexpr ::ae::group::service_type describe() {
  return {::ae::detail::create<Service>, ::ae::detail::start<Service, ${runIsProcedure}>,
          procedures<Service>};
}`;
}
