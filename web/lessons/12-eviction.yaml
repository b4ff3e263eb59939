name: eviction
title: Who is evicted
question: >-
  The node runs short of memory. Which pod does the kubelet evict first?
choices:
  - ["default/batch", "batch, which is BestEffort"]
  - ["default/web", "web, at three times its request"]
  - ["default/cache", "cache, at a tenth over"]
answer: "{/nodes/0/evictionOrder/0 = default/cache}"
explanation: >-
  Among the pods that use more than they request, the lowest priority goes first, and then the one that is over
  by the most bytes: `{/nodes/0/evictionOrder/0 = default/cache}`. The QoS class is never asked, and
  `{/nodes/0/evictionOrder/2 = default/batch}` goes last.
change:
  task: >-
    Let `cache` request what it uses.
  from: "memory: 4000Mi"
  to: "memory: 4400Mi"
  outcome: >-
    Now `{/nodes/0/evictionOrder/0 = default/web}` goes first, and `{/nodes/0/evictionOrder/2 = default/cache}`
    last.
open: { view: memory }
manifest: |
  NAME                    CPU(cores)   MEMORY(bytes)
  cache                   100m         4400Mi
  web                     100m         300Mi
  batch                   100m         50Mi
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
