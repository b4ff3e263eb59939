name: cgroups
title: What the kernel is told
question: >-
  Linux enforces limits through cgroups: one for each container, inside one for the pod. `app` has a CPU limit of
  500m, and `logs` has none. How much CPU time does the pod's cgroup allow?
choices:
  - ["50000 100000", "50 ms in every 100 ms"]
  - ["60000 100000", "60 ms in every 100 ms"]
  - ["max 100000", "No cap"]
answer: "{/workloads/0/cgroup/files/cpu.max = max 100000}"
explanation: >-
  The pod is capped only when all its containers have a limit, so its `cpu.max` is
  `{/workloads/0/cgroup/files/cpu.max = max 100000}`. `app` is still capped by its own cgroup, with
  `{/workloads/0/containers/0/cgroup/files/cpu.max = 50000 100000}`: 50 ms of CPU time in every 100 ms.
change:
  task: >-
    Give `logs` a limit, so that the pod is capped at 70 ms in every 100 ms.
  goal: "{/workloads/0/cgroup/files/cpu.max = 70000 100000}"
  from: "requests: { cpu: 100m }"
  to: "requests: { cpu: 100m }\n        limits: { cpu: 200m }"
  outcome: >-
    The pod's `cpu.max` is now `{/workloads/0/cgroup/files/cpu.max = 70000 100000}`. Its cap is the sum of its
    containers' limits.
open: { view: cgroups }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: web }
  spec:
    containers:
      - name: app
        image: app
        resources:
          requests: { cpu: 250m }
          limits: { cpu: 500m }
      - name: logs
        image: logs
        resources:
          requests: { cpu: 100m }
