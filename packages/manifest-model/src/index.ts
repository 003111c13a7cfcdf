export { accessOf, type NodeAccess, sessionTerms } from "./access.ts";
export * from "./address.ts";
export { drivenNetwork, greetedBy, routedNetworks } from "./board-links.ts";
export { type SlotLayout, slotLayoutOf } from "./board-slots.ts";
export { fixedKeys, planUnder, readFixed } from "./claims/fixed.ts";
export { groupBy } from "./collections.ts";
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
  fitToFrame,
  formatPicture,
  frameSize,
  maxPictures,
  type Picture,
  pictureAdvice,
  pictureOf,
} from "./devices/pictures.ts";
export { devicesIn } from "./devices/steps.ts";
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
export { type Mention, mentionsIn } from "./edits/mentions.ts";
export { newServiceFiles } from "./edits/new-service.ts";
export { type Renamable, renameEverywhere } from "./edits/rename.ts";
export { withDeploymentRenamed } from "./edits/rename-deployment.ts";
export { procedureStub, serviceSource } from "./edits/service-source.ts";
export { emptyPlan } from "./empty-plan.ts";
export { ethernetPinsOf } from "./ethernet-pins.ts";
export { conditionFields, describeConditions } from "./fault-steps.ts";
export { canAdopt, fixedSettingsOf, isFixedGroup } from "./fixed-settings.ts";
export { libraryServices, serviceOf } from "./library/catalogue.ts";
export { registriesOf } from "./library/holders.ts";
export { kernelServices } from "./library/kernel-services.ts";
export { kernelDefinitions, library, libraryDefinitions, libraryFiles } from "./library/library.ts";
export { emptyManifest, manifestKeys } from "./manifest.ts";
export { compareNames, findNamed, idOf, inNameOrder, isValidName, named } from "./names.ts";
export type * from "./plan-types.ts";
export { allRoutes } from "./planner/fallbacks.ts";
export { httpMethods } from "./planner/imports.ts";
export { startOrder } from "./planner/start-order.ts";
export { satisfies } from "./planner/wiring.ts";
export { hasOwnIpStack, hostStorage, networkKinds, platforms, vmDiskSize } from "./platforms.ts";
export { definitionOf, findProcedure, loadProject } from "./project.ts";
export {
  defaultDeployment,
  deploymentsNamed,
  intendedPath,
  isManifestFile,
  isProjectFile,
  manifestFiles,
  scenarioFiles,
} from "./project-files.ts";
export type * from "./project-types.ts";
export { formatDuration, formatEnergy, parseDuration, seeds } from "./quantities.ts";
export { maxRevoked, type RevokedToken, revocationSlots, revokedOn } from "./revoked.ts";
export * from "./routing.ts";
export { callErrors, type LoadedScenario, loadScenario } from "./scenario.ts";
export { sourcesIn } from "./service-sources.ts";
export {
  deadlineFor,
  holderOf,
  knowsOfSleep,
  lastHopOf,
  sleepDutiesOf,
  sleepRolesOf,
} from "./sleep.ts";
export { stm32Pin, type Usart, usartOn } from "./stm32f7.ts";
export {
  extraDevices,
  loadSuite,
  rollsOut,
  runsOn,
  type Suite,
  scenariosOf,
  seedOf,
} from "./suite.ts";
export { blanksIn, fillBlanks, hasBody } from "./templates.ts";
export { LimitError, type TokenPart } from "./tokens/limit-error.ts";
export { tokenLimits, type WrittenLimits } from "./tokens/written-limits.ts";
export { canBeGateway, updaterOf, updateWires } from "./updates.ts";
export { loadVariant, moveEdits, movesTo, type Seat, type Variant } from "./variant.ts";
export { type RecordedStep, writeScenario } from "./write-scenario.ts";
export { formatYaml } from "./yaml/format.ts";
export { lidlFromYaml } from "./yaml-lidl.ts";
