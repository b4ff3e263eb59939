# The init container asks for more than the app.
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  runtimeClassName: sandbox
  initContainers:
    - name: setup
      image: busybox
      resources:
        requests: { cpu: "1" }
  containers:
    - name: app
      image: nginx
      resources:
        requests: { cpu: 500m, memory: 512Mi }
        limits: { cpu: 500m, memory: 512Mi }
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: kata
overhead:
  podFixed: { cpu: 250m, memory: 128Mi }
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
status:
  capacity: { cpu: "2", memory: 3926020Ki, pods: "110" }
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
kubeReserved: { cpu: 200m, memory: 256Mi }
