name: allocatable
title: Capacity and allocatable
question: >-
  The node has 4Gi of memory and runs nothing. Does a pod that requests 3Gi get a place?
choices:
  - ["1", "Yes"]
  - ["0", "No, it stays Pending"]
answer: "{/workloads/0/placement/placed = 0}"
explanation: >-
  Pods share only what is allocatable: the capacity, less what the kubelet reserves and the margin at which it
  starts to evict. That leaves {/nodes/0/allocatable/memory = 2972Mi}.
change:
  task: >-
    Reserve only 512Mi.
  from: "memory: 1Gi"
  to: "memory: 512Mi"
  outcome: >-
    With {/nodes/0/allocatable/memory = 3484Mi} allocatable, {/workloads/0/placement/placed = 1} pod is placed.
open: { view: fit }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: cache }
  spec:
    containers:
      - name: redis
        image: redis
        resources:
          requests: { cpu: 500m, memory: 3Gi }
  ---
  apiVersion: v1
  kind: Node
  metadata: { name: node-a }
  status:
    capacity: { cpu: "2", memory: 4Gi, pods: "110" }
  ---
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  kubeReserved: { cpu: 100m, memory: 1Gi }
  evictionHard: { memory.available: 100Mi }
