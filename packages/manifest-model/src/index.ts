export * from "./address.ts";
export { blanksIn, fillBlanks, hasBody } from "./blanks.ts";
export { fixedKeys, planUnder, readFixed } from "./claims/fixed.ts";
export { findConflictMarker } from "./conflicts.ts";
export {
  type DrawnDevice,
  devicesOf,
  interfaceOf,
  nodeOf,
  ownNode,
  serverFrom,
  splitDevice,
} from "./devices/catalogue.ts";
export { deviceKinds, optionsOf, pinModes, pinSettingsOf } from "./devices/kinds.ts";
export {
  type Animal,
  animals,
  cameraViews,
  formatPicture,
  frameSize,
  maxPictures,
  type Picture,
  pictureAdvice,
  pictureOf,
} from "./devices/pictures.ts";
export { twinType } from "./devices/twins.ts";
export { applyEdit, applyEdits } from "./edits/apply-edit.ts";
export {
  copyEntities,
  type PastePlace,
  pasteEntities,
  pasteRepeatedly,
} from "./edits/clipboard.ts";
export { EditError } from "./edits/edit-error.ts";
export { freeDeviceName, freeName } from "./edits/free-name.ts";
export { includesAfter } from "./edits/includes.ts";
export { type Mention, mentionsIn } from "./edits/mentions.ts";
export { newServiceFiles } from "./edits/new-service.ts";
export { type Renamable, renameEverywhere } from "./edits/rename.ts";
export { withDeploymentRenamed } from "./edits/rename-deployment.ts";
export { procedureStub, serviceSource } from "./edits/service-source.ts";
export type * from "./edits/types.ts";
export { type SlotLayout, slotLayoutOf } from "./hardware/board-slots.ts";
export { ethernetPinsOf } from "./hardware/ethernet-pins.ts";
export { stm32Pin, type Usart, usartOn } from "./hardware/stm32f7.ts";
export type * from "./hardware/types.ts";
export { satisfies } from "./interfaces.ts";
export { libraryServices, serviceOf } from "./library/catalogue.ts";
export { kernelServices } from "./library/kernel-services.ts";
export { library, libraryDefinitions, libraryFiles } from "./library/library.ts";
export { registriesOf } from "./library/registries.ts";
export { compareNames, findNamed, idOf, inNameOrder, isValidName, named } from "./names.ts";
export { accessOf, type NodeAccess, sessionTerms } from "./plan/access.ts";
export { drivenNetwork, greetedBy, routedNetworks } from "./plan/board-links.ts";
export { emptyPlan } from "./plan/empty-plan.ts";
export { canAdopt, fixedSettingsOf, isFixedGroup } from "./plan/fixed-settings.ts";
export { isBoard, isLinux, isTab, isVm } from "./plan/nodes.ts";
export { forwardersOn, networksOn, nodesOn } from "./plan/paths.ts";
export { definitionOf, findProcedure, proceduresOf } from "./plan/procedures.ts";
export { maxRevoked, type RevokedToken, revocationSlots, revokedOn } from "./plan/revoked.ts";
export { allRoutes } from "./plan/routes/fallbacks.ts";
export * from "./plan/routing.ts";
export {
  deadlineFor,
  holderOf,
  knowsOfSleep,
  lastHopOf,
  sleepDutiesOf,
  sleepRolesOf,
} from "./plan/sleep.ts";
export type * from "./plan/types.ts";
export { canBeGateway, updaterOf, updateWires } from "./plan/updates.ts";
export { httpMethods } from "./planner/servers/imports.ts";
export { startOrder } from "./planner/start-order.ts";
export {
  hasOwnIpStack,
  hostStorage,
  networkKinds,
  platformNamed,
  platforms,
  vmDiskSize,
} from "./platforms.ts";
export {
  defaultDeployment,
  deploymentsNamed,
  intendedPath,
  isInterfaceFile,
  isManifestFile,
  isProjectFile,
  isServiceFile,
  manifestFiles,
  scenarioFiles,
} from "./project/files.ts";
export { emptyManifest } from "./project/manifest.ts";
export { manifestKeys } from "./project/manifest-keys.ts";
export { loadProject } from "./project/project.ts";
export { sourcesIn } from "./project/service-sources.ts";
export type * from "./project/types.ts";
export { loadVariant, moveEdits, movesTo, type Seat, type Variant } from "./project/variant.ts";
export { lidlFromYaml } from "./project/yaml-lidl.ts";
export { formatDuration, formatEnergy, parseDuration, seeds } from "./quantities.ts";
export { devicesIn } from "./scenario/device-steps.ts";
export { conditionFields, describeConditions } from "./scenario/fault-steps.ts";
export { callErrors, loadScenario } from "./scenario/scenario.ts";
export {
  extraDevices,
  loadSuite,
  rollsOut,
  runsOn,
  type Suite,
  scenariosOf,
  seedOf,
} from "./scenario/suite.ts";
export type * from "./scenario/types.ts";
export { type RecordedStep, writeScenario } from "./scenario/write-scenario.ts";
export { LimitError, type TokenPart } from "./tokens/limit-error.ts";
export { tokenLimits, type WrittenLimits } from "./tokens/written-limits.ts";
export { formatYaml } from "./yaml/format.ts";
