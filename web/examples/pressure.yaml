# `kubectl top pod` gives the usage.
NAME     CPU(cores)   MEMORY(bytes)
cache    150m         4400Mi
web      420m         300Mi
batch    900m         50Mi
db       300m         900Mi
---
apiVersion: v1
kind: Pod
metadata: { name: cache }
spec:
  containers:
    - name: redis
      image: redis
      resources:
        requests: { cpu: "1", memory: 4000Mi }
        limits: { memory: 6Gi }
---
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: nginx
      resources:
        requests: { cpu: 500m, memory: 100Mi }
        limits: { cpu: "2", memory: 2Gi }
---
apiVersion: v1
kind: Pod
metadata: { name: batch }
spec:
  containers:
    - name: job
      image: busybox
---
apiVersion: v1
kind: Pod
metadata: { name: db }
spec:
  containers:
    - name: postgres
      image: postgres
      resources:
        limits: { cpu: "1", memory: 1Gi }
---
apiVersion: v1
kind: Node
metadata: { name: node-a }
status:
  capacity: { cpu: "4", memory: 8Gi, pods: "110" }
  allocatable: { cpu: 3900m, memory: 7Gi, pods: "110" }
