name: throttling
title: CPU throttling
question: >-
  One call to this API needs 200 ms of CPU time, shared by 4 threads. The node is idle, and the CPU limit is 500m.
  How long does the call take?
choices:
  - ["50", "50 ms"]
  - ["200", "200 ms"]
  - ["312.5", "About 310 ms"]
answer: "{/load/throttling/0/latencyMs = 312.5}"
explanation: >-
  The limit allows {/load/throttling/0/quotaMs = 50} ms of CPU time in every {/load/throttling/0/periodMs = 100} ms.
  Four threads use that up quickly, and then wait for the next period. This is throttling: the call takes
  {/load/throttling/0/latencyMs = 312.5} ms instead of {/load/throttling/0/unlimitedLatencyMs = 50} ms.
change:
  task: >-
    Keep a CPU limit, but raise it until the call is no longer throttled.
  goal: "{/load/throttling/0/throttledPeriods = 0}"
  from: "limits: { cpu: 500m }"
  to: 'limits: { cpu: "2" }'
  outcome: >-
    The call now gets all its CPU time without waiting, and takes {/load/throttling/0/latencyMs = 50} ms.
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
