name: zonal-volume
title: A disk stays in its zone
question: >-
  `db` needs 6 GiB of memory. `node-a` has 4 GiB, and `node-b` has 32 GiB. The disk of `db` was created in `zone-a`.
  Where does the pod run?
choices:
  - ["1", "On node-b, which has room"]
  - ["0", "Nowhere, it stays Pending"]
answer: "{/workloads/0/placement/placed = 0}"
explanation: >-
  The claim is bound to a volume that only nodes in `zone-a` can attach, and Kubernetes never moves a volume. So the
  scheduler rules out `node-b`, and `node-a` is too small for the {/workloads/0/requests/memory = 6Gi} that `db` requests.
change:
  task: >-
    A lower request would fit, but suppose that `db` needs all of its memory. Change a node so that `db` can run.
  goal: "{/workloads/0/requests/memory = 6Gi} {/workloads/0/fit/best/0 = node-a}"
  from: "memory: 4Gi"
  to: "memory: 8Gi"
  outcome: >-
    The pod runs on `{/workloads/0/fit/best/0 = node-a}`. Only room in the volume's zone helps, so keep some to spare in
    every zone that has a disk.
open: { view: fit, workload: 0 }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: db }
  spec:
    containers:
      - name: postgres
        image: postgres
        resources:
          requests: { memory: 6Gi }
    volumes:
      - name: data
        persistentVolumeClaim: { claimName: data }
  ---
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: data }
  spec: { volumeName: disk-1 }
  ---
  apiVersion: v1
  kind: PersistentVolume
  metadata: { name: disk-1 }
  spec:
    nodeAffinity:
      required:
        nodeSelectorTerms:
          - matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values: [zone-a]
  ---
  apiVersion: v1
  kind: Node
  metadata:
    name: node-a
    labels: { topology.kubernetes.io/zone: zone-a }
  status:
    allocatable: { cpu: "2", memory: 4Gi, pods: "110" }
  ---
  apiVersion: v1
  kind: Node
  metadata:
    name: node-b
    labels: { topology.kubernetes.io/zone: zone-b }
  status:
    allocatable: { cpu: "8", memory: 32Gi, pods: "110" }
