name: gpus
title: GPUs
question: >-
  The pod asks for one GPU and nothing else. A limit alone is enough to reserve a GPU. Which QoS class does the pod
  get?
choices:
  - ["Guaranteed", "Guaranteed"]
  - ["Burstable", "Burstable"]
  - ["BestEffort", "BestEffort"]
answer: "{/workloads/0/qosClass = BestEffort}"
explanation: >-
  Only CPU and memory count towards the class, so the pod is {/workloads/0/qosClass = BestEffort}. Its
  `oom_score_adj` is {/workloads/0/containers/0/oomScoreAdj = 1000}, the highest possible. That makes it a likely
  victim when the node runs out of memory.
change:
  task: >-
    Protect the training job: make the pod Guaranteed, and keep its GPU.
  goal: "{/workloads/0/qosClass = Guaranteed} {/workloads/0/limits/nvidia.com~1gpu = 1}"
  from: "limits: { nvidia.com/gpu: 1 }"
  to: "limits:\n          cpu: 4\n          memory: 16Gi\n          nvidia.com/gpu: 1"
  outcome: >-
    The pod is now {/workloads/0/qosClass = Guaranteed}. Its `oom_score_adj` is
    {/workloads/0/containers/0/oomScoreAdj = -997}, so the kernel kills other pods' containers first.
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
