# The scheduler gives one reason for each node. There are more.
apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  nodeSelector:
    disk: ssd
  containers:
    - name: postgres
      image: postgres
      resources:
        requests: { cpu: "2", memory: 4Gi }
---
apiVersion: v1
kind: Pod
metadata:
  name: batch
spec:
  nodeName: fast
  containers:
    - name: app
      image: example.com/batch
      resources:
        requests: { cpu: 2500m, memory: 2Gi }
---
apiVersion: v1
kind: Node
metadata:
  name: fast
  labels:
    kubernetes.io/hostname: fast
    disk: ssd
status:
  allocatable: { cpu: 3920m, memory: 14Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: slow
  labels:
    kubernetes.io/hostname: slow
    disk: hdd
status:
  allocatable: { cpu: 3920m, memory: 14Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: gpu
  labels:
    kubernetes.io/hostname: gpu
    disk: hdd
spec:
  taints:
    - { key: nvidia.com/gpu, effect: NoSchedule }
status:
  allocatable: { cpu: 3920m, memory: 14Gi, pods: "110" }
