name: eviction
title: Who is evicted
question: >-
  When a node runs low on memory, the kubelet evicts (stops) pods to free some. The table in the YAML shows what
  each pod uses. Which pod is evicted first?
choices:
  - ["default/batch", "batch, which is BestEffort"]
  - ["default/web", "web, at 300% of its request"]
  - ["default/cache", "cache, at 110%"]
answer: "{/nodes/0/evictionOrder/0 = default/cache}"
explanation: >-
  The kubelet starts with pods that use more than they request. It sorts them by priority, and then by how many
  bytes they are over. So `{/nodes/0/evictionOrder/0 = default/cache}` is first, and
  `{/nodes/0/evictionOrder/2 = default/batch}` is last. The QoS class plays no part.
change:
  task: >-
    Change the request of `cache` so that it is evicted last.
  goal: "{/nodes/0/evictionOrder/2 = default/cache}"
  from: "memory: 4000Mi"
  to: "memory: 4400Mi"
  outcome: >-
    Now `{/nodes/0/evictionOrder/0 = default/web}` is evicted first, and
    `{/nodes/0/evictionOrder/2 = default/cache}` last. A request that covers what a pod uses is its best protection.
open: { view: memory }
manifest: |
  NAME     CPU(cores)   MEMORY(bytes)
  cache    100m         4400Mi
  web      100m         300Mi
  batch    100m         50Mi
  ---
  apiVersion: v1
  kind: Pod
  metadata: { name: cache }
  spec:
    containers:
      - name: redis
        image: redis
        resources:
          requests: { memory: 4000Mi }
  ---
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers:
      - name: app
        image: app
        resources:
          requests: { memory: 100Mi }
  ---
  apiVersion: v1
  kind: Pod
  metadata: { name: batch }
  spec:
    containers:
      - name: job
        image: job
  ---
  apiVersion: v1
  kind: Node
  metadata: { name: node-a }
  status:
    allocatable: { cpu: "4", memory: 5Gi, pods: "110" }
