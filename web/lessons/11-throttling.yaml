name: throttling
title: CPU throttling
question: >-
  A request takes 200 ms of CPU, shared by 4 threads, and the node is idle. How long does it take under a limit
  of 500m?
choices:
  - ["50", "50 ms"]
  - ["200", "200 ms"]
  - ["312.5", "About 310 ms"]
answer: "{/load/throttling/0/latencyMs = 312.5}"
explanation: >-
  The limit allows {/load/throttling/0/quotaMs = 50} ms of CPU in each period of
  {/load/throttling/0/periodMs = 100} ms. Four threads use that up early and then wait, so
  {/load/throttling/0/unlimitedLatencyMs = 50} ms become {/load/throttling/0/latencyMs = 312.5} ms.
change:
  task: >-
    Raise the limit to 2 CPUs.
  from: "limits: { cpu: 500m }"
  to: 'limits: { cpu: "2" }'
  outcome: >-
    The work fits one period, and takes {/load/throttling/0/latencyMs = 50} ms.
options: { scenario: { load: { threads: 4, workMs: 200 } } }
open: { view: cpu }
manifest: |
  apiVersion: v1
  kind: Pod
  metadata: { name: api }
  spec:
    containers:
      - name: app
        image: app
        resources:
          requests: { cpu: 250m }
          limits: { cpu: 500m }
