apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd # or cgroupfs
kubeReserved: { cpu: 100m, memory: 1Gi }
cpuManagerPolicy: none # or static
cpuCFSQuota: true
featureGates:
  MemoryQoS: false
