# Change the KubeletConfiguration, and watch the files.
apiVersion: v1
kind: Pod
metadata:
  name: worker
spec:
  containers:
    - name: app
      image: example.com/worker
      resources:
        requests: { cpu: "1", memory: 512Mi }
        limits: { cpu: 1500m, memory: 1Gi }
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
kubeReserved: { cpu: 100m, memory: 1Gi }
cpuCFSQuota: true
failSwapOn: false
memorySwap:
  swapBehavior: LimitedSwap
memoryThrottlingFactor: 0.8
featureGates:
  MemoryQoS: true
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
status:
  capacity: { cpu: "8", memory: 16Gi, pods: "110" }
  nodeInfo:
    swap: { capacity: 4294967296 }
