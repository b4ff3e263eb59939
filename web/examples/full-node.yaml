# Both pods on "large" are asleep, but their requests
# are reserved all the same.
apiVersion: v1
kind: Pod
metadata:
  name: report
spec:
  containers:
    - name: app
      image: example.com/report
      resources:
        requests: { cpu: "2", memory: 2Gi }
---
apiVersion: v1
kind: Node
metadata:
  name: large
status:
  capacity: { cpu: "4", memory: 16Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: small
status:
  capacity: { cpu: "2", memory: 8Gi, pods: "110" }
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
kubeReserved: { cpu: 200m, memory: 1Gi }
systemReserved: { cpu: 100m, memory: 512Mi }
---
apiVersion: v1
kind: Pod
metadata:
  name: cache
spec:
  nodeName: large
  containers:
    - name: app
      image: redis
      resources:
        requests: { cpu: 1500m, memory: 6Gi }
---
apiVersion: v1
kind: Pod
metadata:
  name: search
spec:
  nodeName: large
  containers:
    - name: app
      image: example.com/search
      resources:
        limits: { cpu: 500m, memory: 2Gi }
