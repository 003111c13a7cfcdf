import {
  Background,
  ConnectionMode,
  type OnNodesChange,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import {
  type FocusEvent,
  type MouseEvent,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { FieldNotes } from "../field/FieldNotes.tsx";
import { isDeployed, useField } from "../field/state.ts";
import type { Point } from "../project/layout.ts";
import { isReadOnly, useProject } from "../project/project.ts";
import { pick, select, thingOf, useView } from "../shell/view.ts";
import { listenToClipboard } from "./actions/clipboard.ts";
import { finishMove } from "./actions/positions.ts";
import { RemoveDialog } from "./actions/RemoveDialog.tsx";
import { CanvasNotes, CanvasTools } from "./CanvasNotes.tsx";
import { aimConnection, finishConnecting, startConnecting, useDrag } from "./dragging/drag.ts";
import { pointerOf } from "./dragging/gesture.ts";
import { RubberBand, useBanding } from "./dragging/RubberBand.tsx";
import { type FlowEdge, type FlowNode, flowDuring, joinHandle, toFlow } from "./flow.ts";
import { smallestZoom, useFraming } from "./framing.ts";
import { gridStep, type Move } from "./layout/drawing.ts";
import { litBy } from "./lighting.ts";
import { LinkLine, WireLine } from "./parts/Edges.tsx";
import { NetworkPill } from "./parts/NetworkPill.tsx";
import { NodeCard } from "./parts/NodeCard.tsx";
import { Traffic } from "./parts/Traffic.tsx";
import { currentDrawing, scrollTo, useScene } from "./scene.ts";

const nodeTypes = { node: NodeCard, network: NetworkPill };
const edgeTypes = { wire: WireLine, link: LinkLine };
const firstViewport = { x: 40, y: 64, zoom: 1 };
const snapGrid: [number, number] = [gridStep, gridStep];
/** Below this zoom small print cannot be read, and is not drawn. */
const legibleZoom = 0.35;

function onNodeClick(event: MouseEvent, { type, data }: FlowNode): void {
  if (type === "network") pick({ kind: type, name: data.network.name }, event);
  else if (data.card.platform) pick({ kind: type, name: data.card.name }, event);
}
const onEdgeClick = (event: MouseEvent, { data }: FlowEdge) => pick(data.thing, event);
const onPaneClick = ({ shiftKey }: MouseEvent) => shiftKey || select();

/** The canvas does not scroll, so the browser cannot follow the Tab key by itself. */
function followFocus({ target }: FocusEvent): void {
  const thing = thingOf(target.closest("[data-thing]")?.getAttribute("data-thing") ?? "");
  if (thing && target.matches("button:focus-visible")) scrollTo([thing]);
}

function onConnectStart(_: unknown, from: { nodeId: string | null; handleId: string | null }) {
  const origin = thingOf((from.handleId === joinHandle ? from.nodeId : from.handleId) ?? "");
  if (origin && origin.kind !== "link") startConnecting(origin);
}
const onConnectEnd = (event: globalThis.MouseEvent | TouchEvent) =>
  finishConnecting(pointerOf(event));

/** React Flow drags one card or network. If that is selected, the others go with it. */
function useMoving(nodes: FlowNode[]) {
  const [move, setMove] = useState<Move>();
  const moveTo = useCallback(
    (id: string, to: Point): Move => {
      const { selected } = useView.getState();
      const from = nodes.find((node) => node.id === id)?.position ?? to;
      const keys = new Set(selected.has(id) ? selected.keys() : [id]);
      return { keys, by: { x: to.x - from.x, y: to.y - from.y } };
    },
    [nodes],
  );
  const onNodesChange: OnNodesChange<FlowNode> = useCallback(
    (changes) => {
      for (const change of changes) {
        if (change.type === "position" && change.dragging && change.position) {
          setMove(moveTo(change.id, change.position));
        }
      }
    },
    [moveTo],
  );
  const onNodeDragStop = useCallback(
    (_: unknown, { id, position }: FlowNode) => {
      finishMove(moveTo(id, position));
      setMove(undefined);
    },
    [moveTo],
  );
  return { move, onNodesChange, onNodeDragStop };
}

function Flow() {
  const model = useProject((state) => state.model);
  const hasFieldRows = useField(isDeployed);
  const drawing = useProject((project) => currentDrawing(project, hasFieldRows));
  const selected = useView((state) => state.selected);
  const isConnecting = useDrag(({ connecting }) => connecting !== undefined);
  const isCarrying = useDrag(({ carrying }) => carrying !== undefined);
  const isFar = useViewportStore(({ transform: [, , zoom] }) => zoom < legibleZoom);
  const { screenToFlowPosition } = useReactFlow();
  const frame = useRef<HTMLElement>(null);

  const still = useMemo(() => toFlow(drawing, model), [drawing, model]);
  const { move, ...moving } = useMoving(still.nodes);
  const { nodes, edges } = useMemo(
    () => (move ? flowDuring(move, still, drawing) : still),
    [move, still, drawing],
  );
  const lit = useMemo(() => litBy(selected, model.bindings), [selected, model]);
  useFraming(frame, drawing, still.edges);

  useEffect(listenToClipboard, []);
  useEffect(() => useScene.setState({ lit }), [lit]);
  useEffect(() => {
    useScene.setState({ courses: new Map(edges.map(({ id, data }) => [id, data.points])) });
  }, [edges]);
  useEffect(() => {
    const locate = (pointer: Point) =>
      frame.current?.contains(document.elementFromPoint(pointer.x, pointer.y))
        ? screenToFlowPosition(pointer, { snapToGrid: false })
        : undefined;
    useDrag.setState({ surface: { drawing, locate } });
  }, [drawing, screenToFlowPosition]);

  return (
    <section
      className="canvas"
      aria-label="Canvas"
      ref={frame}
      tabIndex={-1}
      data-far={isFar}
      data-tracing={lit.size > 0}
      data-connecting={isConnecting}
      onFocus={followFocus}
      onPointerDownCapture={useBanding()}
      onPointerMove={({ nativeEvent }) => aimConnection(pointerOf(nativeEvent))}
    >
      <ReactFlow<FlowNode, FlowEdge>
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        {...moving}
        {...{ onNodeClick, onEdgeClick, onPaneClick, onConnectStart, onConnectEnd }}
        // Selection, deletion and the ends of connections are the studio's own.
        connectionMode={ConnectionMode.Loose}
        connectionRadius={0}
        connectOnClick={false}
        elementsSelectable={false}
        nodesDraggable={!isReadOnly()}
        nodesFocusable={false}
        edgesFocusable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        zIndexMode="manual"
        defaultViewport={firstViewport}
        snapToGrid
        snapGrid={snapGrid}
        nodeDragThreshold={3}
        minZoom={smallestZoom}
        maxZoom={1.6}
        forceColorMode="light"
        attributionPosition="bottom-center"
      >
        {!isFar && (
          <Background
            gap={2 * gridStep}
            size={1.4}
            color="var(--line-strong)"
            bgColor="var(--sunken)"
          />
        )}
        <Traffic />
        <RubberBand />
      </ReactFlow>
      <CanvasNotes isEmpty={nodes.length === 0} />
      <FieldNotes />
      <CanvasTools />
      {(move || isCarrying) && <div className="shield" />}
    </section>
  );
}

export function Canvas() {
  return (
    <ReactFlowProvider>
      <Flow />
      <RemoveDialog />
    </ReactFlowProvider>
  );
}
