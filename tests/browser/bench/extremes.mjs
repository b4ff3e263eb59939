// Extreme inputs with rollouts, node pools, volume claims and device claims. Each is a name and a function for its text.

import { nodes, times } from "./inputs.mjs";

const HOST = "kubernetes.io/hostname";
const RESOURCE_API = "resource.k8s.io/v1";
const BILLIONS = 2e9;

const object = (apiVersion, kind, name, fields, metadata) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});
const text = (...parts) =>
  parts
    .flat(2)
    .map((part) => (typeof part === "string" ? part : `${JSON.stringify(part)}\n`))
    .join("---\n");
const hugeNodes = (count) =>
  nodes(count).map((node) => node.replace(/\{cpu: "8".*/g, "{cpu: 9M, memory: 1Ei, pods: 1G}"));

function controller(name, replicas, { kind = "Deployment", cpu = "100m", pod, spec, metadata, status } = {}) {
  const resources = { requests: { cpu, memory: "128Mi" }, claims: pod?.resourceClaims?.map(({ name }) => ({ name })) };
  const containers = [{ name: "app", image: "app:1", resources }];
  const template = { metadata: { labels: { app: name } }, spec: { containers, ...pod } };
  const fields = { spec: { replicas, selector: { matchLabels: { app: name } }, template, ...spec }, status };
  return object("apps/v1", kind, name, fields, metadata);
}

const many = (count, replicas, settings = () => ({})) =>
  times(count, (index) => controller(`app-${index}`, replicas, settings(index)));

function apart(index) {
  const term = { topologyKey: HOST, labelSelector: { matchLabels: { app: `app-${index}` } } };
  return { pod: { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } } };
}

/** Live Deployments, and manifests that change each of them one pod at a time. */
function updates(count, replicas, settings = () => ({})) {
  const live = { metadata: { resourceVersion: "1" }, status: { replicas } };
  const changed = { cpu: "110m", spec: { strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } } };
  return [live, changed].flatMap((side) => many(count, replicas, (index) => ({ ...settings(index), ...side })));
}

function pools(count, settings) {
  const pool = (index) => ({ name: `p${index}`, instance: "m6i.2xlarge", labels: { pool: `p${index}` } });
  const spec = { provider: "eks", nodePools: times(count, (index) => ({ ...pool(index), zones: ["a", "b", "c"] })) };
  return { apiVersion: "podcalc/v1", kind: "Cluster", spec: { ...spec, ...settings } };
}
const karpenter = object("karpenter.sh/v1", "NodePool", "any", { spec: { template: { spec: { requirements: [] } } } });

const storageClass = (provisioner) =>
  object("storage.k8s.io/v1", "StorageClass", "disk", { provisioner, volumeBindingMode: "WaitForFirstConsumer" });
const disks = storageClass("ebs.csi.aws.com");
const diskTerms = { accessModes: ["ReadWriteOnce"], storageClassName: "disk" };
const diskClaim = { ...diskTerms, resources: { requests: { storage: "1Gi" } } };
const withDisks = (count) => () => ({
  kind: "StatefulSet",
  spec: { volumeClaimTemplates: times(count, (index) => ({ metadata: { name: `d${index}` }, spec: diskClaim })) },
});
const claim = (index) => object("v1", "PersistentVolumeClaim", `c${index}`, { spec: diskClaim });
const mounting = (index) => ({ pod: { volumes: [{ name: "d", persistentVolumeClaim: { claimName: `c${index}` } }] } });

function localVolume(index, nodeCount) {
  const matchExpressions = [{ key: HOST, operator: "In", values: [`node-${index % nodeCount}`] }];
  const nodeAffinity = { required: { nodeSelectorTerms: [{ matchExpressions }] } };
  const spec = { ...diskTerms, capacity: { storage: "1Gi" }, local: { path: "/d" }, nodeAffinity };
  return object("v1", "PersistentVolume", `v${index}`, { spec, status: { phase: "Available" } });
}

/** A class, a slice for each node, and a template for a claim of `wanted` devices. */
function gpus(nodeCount, perNode, wanted, constraints) {
  const driver = "gpu.example.com";
  const devices = times(perNode, (index) => ({ name: `g${index}`, attributes: { group: { int: index % 4 } } }));
  const slice = (index) => {
    const pool = { name: `node-${index}`, generation: 1, resourceSliceCount: 1 };
    const spec = { driver, nodeName: `node-${index}`, pool, devices };
    return object(RESOURCE_API, "ResourceSlice", `s${index}`, { spec });
  };
  const selectors = [{ cel: { expression: `device.driver == "${driver}"` } }];
  const requests = [{ name: "gpu", exactly: { deviceClassName: "gpu", count: wanted } }];
  return [
    object(RESOURCE_API, "DeviceClass", "gpu", { spec: { selectors } }),
    object(RESOURCE_API, "ResourceClaimTemplate", "gpu", { spec: { spec: { devices: { requests, constraints } } } }),
    ...times(nodeCount, slice),
  ];
}
const withGpus = () => ({ pod: { resourceClaims: [{ name: "gpu", resourceClaimTemplateName: "gpu" }] } });
const alike = [{ matchAttribute: "gpu.example.com/group" }];

export const CLAIMS_AND_POOLS = [
  ["An update of two billion replicas, one at a time", () => text(updates(1, BILLIONS), hugeNodes(100))],
  ["5,000 updates on 500 nodes", () => text(updates(5000, 3), nodes(500))],
  ["2,000 updates with anti-affinity on 500 nodes", () => text(updates(2000, 10, apart), nodes(500))],
  ["2,000 next rollouts with anti-affinity on 500 nodes", () => text(many(2000, 10, apart), nodes(500))],
  ["Two billion replicas in a pool", () => text(many(1, BILLIONS), pools(1))],
  [
    "Two billion replicas apart, in a pool that survives a zone",
    () => text(many(1, BILLIONS, apart), pools(1, { survive: "zone" })),
  ],
  ["Two billion replicas under Karpenter", () => text(many(1, BILLIONS), karpenter)],
  ["2,000 Deployments in a pool that survives a node", () => text(many(2000, 5, apart), pools(1, { survive: "node" }))],
  [
    "2,000 Deployments under Karpenter",
    () =>
      text(
        many(2000, 5, (index) => ({ cpu: `${50 + index}m` })),
        karpenter,
      ),
  ],
  [
    "100 pools, each with ten Deployments",
    () =>
      text(
        many(1000, 3, (index) => ({ pod: { nodeSelector: { pool: `p${index % 100}` } } })),
        pools(100),
      ),
  ],
  ["Two billion replicas with a volume each", () => text(many(1, BILLIONS, withDisks(1)), disks, hugeNodes(100))],
  ["1,000 claim templates in 100 replicas", () => text(many(1, 100, withDisks(1000)), disks, nodes(100))],
  ["5,000 claims on 500 nodes", () => text(many(5000, 1, mounting), times(5000, claim), disks, nodes(500))],
  [
    "2,000 replicas and 2,000 local volumes",
    () =>
      text(
        many(1, 2000, withDisks(1)),
        storageClass("kubernetes.io/no-provisioner"),
        times(2000, (index) => localVolume(index, 200)),
        nodes(200),
      ),
  ],
  [
    "Two billion replicas with a device each",
    () => text(many(1, BILLIONS, withGpus), gpus(100, 128, 1), hugeNodes(100)),
  ],
  ["2,000 Deployments with devices on 500 nodes", () => text(many(2000, 2, withGpus), gpus(500, 8, 1), nodes(500))],
  [
    "2,000 claims that no 17 of 64 devices satisfy",
    () => text(many(2000, 1, withGpus), gpus(100, 64, 17, alike), nodes(100)),
  ],
];
