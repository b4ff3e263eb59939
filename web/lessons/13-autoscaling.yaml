name: autoscaling
title: Autoscaling
question: >-
  Two pods each use 400m of a 1 CPU limit, and the autoscaler aims at 50%. How many replicas does it want?
choices:
  - ["2", "2"]
  - ["4", "4"]
  - ["7", "7"]
answer: "{/workloads/0/autoscaling/horizontal/desiredReplicas = 7}"
explanation: >-
  Utilisation is a share of the request, which is
  {/workloads/0/autoscaling/horizontal/requestPerPod/cpu = 250m}. The pods stand at
  {/workloads/0/autoscaling/horizontal/metrics/0/utilization = 160}%, so it wants
  {/workloads/0/autoscaling/horizontal/desiredReplicas = 7}, and goes to
  {/workloads/0/autoscaling/horizontal/nextReplicas = 4} in its first step.
change:
  task: >-
    Request 800m.
  from: "cpu: 250m"
  to: "cpu: 800m"
  outcome: >-
    The same load is now {/workloads/0/autoscaling/horizontal/metrics/0/utilization = 50}%, and it stays at
    {/workloads/0/autoscaling/horizontal/desiredReplicas = 2} replicas.
open: { view: autoscalers }
manifest: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    replicas: 2
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: app
            image: app
            resources:
              requests: { cpu: 250m }
              limits: { cpu: "1" }
  ---
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: web }
  spec:
    scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
    maxReplicas: 10
    metrics:
      - type: Resource
        resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } }
  ---
  NAME                    CPU(cores)   MEMORY(bytes)
  web-6b7f9c5d4f-2xk8p    400m         90Mi
  web-6b7f9c5d4f-9qm4t    400m         90Mi
