name: gpus
title: GPUs
question: >-
  The pod asks for one GPU and nothing else. Which QoS class does it get?
choices:
  - ["Guaranteed", "Guaranteed"]
  - ["Burstable", "Burstable"]
  - ["BestEffort", "BestEffort"]
answer: "{/workloads/0/qosClass = BestEffort}"
explanation: >-
  Only CPU and memory count towards the class, so it is {/workloads/0/qosClass = BestEffort}, with the highest
  OOM score there is: {/workloads/0/containers/0/oomScoreAdj = 1000}. The limit alone is enough to book the GPU.
change:
  task: >-
    Ask for half a GPU.
  from: "limits: { nvidia.com/gpu: 1 }"
  to: "limits: { nvidia.com/gpu: 500m }"
  outcome: >-
    The API server lets {/workloads/0/admission/admittedReplicas = 0} pods in, because devices come whole. To
    share a card, the node has to offer MIG or time slices.
open: { view: qos }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: train }
  spec:
    containers:
      - name: torch
        image: torch
        resources:
          limits: { nvidia.com/gpu: 1 }
  ---
  apiVersion: v1
  kind: Node
  metadata: { name: gpu-a }
  status:
    allocatable: { cpu: "8", memory: 32Gi, pods: "110", nvidia.com/gpu: "1" }
