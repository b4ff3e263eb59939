name: oom-killed
title: Why a container is OOMKilled
question: >-
  `app` needs 300Mi of memory when it is busy. Its node has 16Gi and runs nothing else. As its memory use grows,
  when is `app` killed?
choices:
  - ["128Mi", "At 128Mi"]
  - ["256Mi", "At 256Mi"]
  - ["none", "Never, because the node has room"]
answer: "{/load/overLimit/0/limit = 256Mi}"
explanation: >-
  A container may use more than its request, but not more than its memory limit. At
  {/load/overLimit/0/limit = 256Mi} the kernel kills it, even though the node has free memory. Kubernetes reports
  `OOMKilled` (out of memory, exit code 137) and restarts it.
change:
  task: >-
    Change the YAML so that `app` can use its 300Mi and the pod still fits the node.
  goal: "{/load/overLimit/0/limit = none} {/workloads/0/placement/placed = 1}"
  from: "memory: 256Mi"
  to: "memory: 384Mi"
  outcome: >-
    `{/workloads/0/containers/0/name = app}` is no longer killed. Raise its request too if it usually needs this
    much, because only the request is reserved for it.
options: { scenario: { load: { usage: { default/web/app: { memoryMib: 300 } } } } }
open: { view: memory }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    containers:
      - name: app
        image: app
        resources:
          requests: { memory: 128Mi }
          limits: { memory: 256Mi }
  ---
  apiVersion: v1
  kind: Node
  metadata:
    name: node-a
  status:
    allocatable:
      cpu: "4"
      memory: 16Gi
      pods: "110"
