"""What the workload controllers do: the rollout and placement suites.

No kubelet runs. Pods are marked Ready from here, and vanish as soon as they are deleted.
"""
