name: allocatable
title: Capacity and allocatable
question: >-
  The node has 4Gi of memory and runs no pods. Can it run a pod that requests 3Gi?
choices:
  - ["1", "Yes"]
  - ["0", "No, it stays Pending"]
answer: "{/workloads/0/placement/placed = 0}"
explanation: >-
  Pods can request only a node's allocatable memory. That is its capacity, minus what the kubelet reserves, minus
  the margin at which eviction starts. Here only {/nodes/0/allocatable/memory = 2972Mi} is left, and 3Gi is 3072Mi.
change:
  task: >-
    Make the pod fit. You could lower `kubeReserved`, or the pod's request.
  goal: "{/workloads/0/placement/placed = 1}"
  from: "memory: 1Gi"
  to: "memory: 512Mi"
  outcome: >-
    The pod's {/workloads/0/requests/memory = 3Gi} now fits in the node's {/nodes/0/allocatable/memory = 3484Mi} of
    allocatable memory.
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
