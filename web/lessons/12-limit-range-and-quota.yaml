name: limit-range-and-quota
title: LimitRange and quota
question: >-
  The container sets no resources. Its namespace has a LimitRange, which supplies defaults, and a quota of 1 CPU.
  How many of the 5 replicas are created?
choices:
  - ["0", "0"]
  - ["2", "2"]
  - ["5", "5"]
answer: "{/workloads/0/admission/admittedReplicas = 2}"
explanation: >-
  The LimitRange gives the container a default limit. It has no `defaultRequest`, so that limit is also the request:
  {/workloads/0/requests/cpu = 500m}. The quota has room for {/workloads/0/admission/admittedReplicas = 2} such
  pods, and the API server rejects the rest.
change:
  task: >-
    Get all 5 replicas created. You could add a `defaultRequest` to the LimitRange.
  goal: "{/workloads/0/admission/admittedReplicas = 5}"
  from: "      default:"
  to: "      defaultRequest: { cpu: 200m }\n      default:"
  outcome: >-
    Each pod requests {/workloads/0/requests/cpu = 200m}, and all {/workloads/0/admission/admittedReplicas = 5} are
    created. A rollout needs extra pods, so leave room for those in a real quota.
open: { view: quota }
manifest: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 5
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: app
            image: app
  ---
  apiVersion: v1
  kind: LimitRange
  metadata: { name: defaults }
  spec:
    limits:
      - type: Container
        default: { cpu: 500m }
  ---
  apiVersion: v1
  kind: ResourceQuota
  metadata: { name: team }
  spec:
    hard: { requests.cpu: "1" }
