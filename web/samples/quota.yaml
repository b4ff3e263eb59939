apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
spec:
  limits:
    - type: Container
      defaultRequest: { cpu: 100m, memory: 128Mi }
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  hard: { requests.cpu: "4", requests.memory: 8Gi, pods: "20" }
