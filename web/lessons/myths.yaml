- title: "BestEffort pods are always evicted first."
  answer: >-
    The kubelet ignores the QoS class. It starts with pods that use more than they request, sorted by priority and
    then by how many bytes they are over.
  name: evicted-by-class
  explanation: >-
    Here `{/nodes/0/evictionOrder/0 = default/cache}` is evicted first, and the BestEffort pod
    `{/nodes/0/evictionOrder/2 = default/batch}` last.
  open: { view: memory }
  manifest: &pressure |
    NAME     CPU(cores)   MEMORY(bytes)
    cache    100m         4400Mi
    web      100m         300Mi
    batch    100m         50Mi
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: cache }
    spec:
      containers:
        - name: redis
          image: redis
          resources:
            requests: { memory: 4000Mi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 100Mi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: batch }
    spec:
      containers:
        - name: job
          image: job
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 5Gi, pods: "110" }

- title: "A pod at 300% of its request is evicted before one at 110%."
  answer: >-
    The kubelet compares how many bytes each pod is over its request, not the percentage.
  name: evicted-by-ratio
  unlisted: true
  explanation: >-
    Here `{/nodes/0/evictionOrder/0 = default/cache}`, at 110%, is evicted before
    `{/nodes/0/evictionOrder/1 = default/web}`, at 300%.
  open: { view: memory }
  manifest: *pressure

- title: "A node that runs out of CPU evicts pods."
  answer: >-
    A shortage of CPU only slows pods down. The kubelet never evicts a pod to free CPU.
  name: cpu-evicts
  explanation: >-
    The limits of these {/workloads/0/placement/placed = 4} pods add up to four times the node's CPUs. When all are
    busy, each gets {/load/nodes/0/contention/0/cpu = 1} CPU and keeps running.
  options: { scenario: { load: {} } }
  open: { view: cpu }
  manifest: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 4
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          containers:
            - name: app
              image: app
              resources:
                requests: { cpu: "1", memory: 1Gi }
                limits: { cpu: "4", memory: 1Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "If the requests fit the node, the pods are safe."
  answer: >-
    Pods may use more memory than they request. If several do so at once, the node runs out.
  name: requests-are-safe
  explanation: >-
    All {/workloads/0/placement/placed = 4} pods fit. But eviction starts once each has used
    {/load/nodes/0/burstPercent = 33}% of the extra memory that its limit allows above its request.
  options: { scenario: { load: {} } }
  open: { view: memory }
  manifest: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 4
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          containers:
            - name: app
              image: app
              resources:
                requests: { memory: 2Gi }
                limits: { memory: 8Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "A pod requests the larger of its running containers and its largest init container."
  answer: >-
    Sidecars that start before an init container are added to it. And pod-level resources, if set, replace the whole
    calculation.
  name: larger-of-two
  explanation: >-
    That rule would give 500m here. The pod really requests {/workloads/0/requests/cpu = 700m}, because `proxy` runs
    beside `migrate`.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      initContainers:
        - name: proxy
          image: proxy
          restartPolicy: Always
          resources:
            requests: { cpu: 200m }
        - name: migrate
          image: migrate
          resources:
            requests: { cpu: 500m }
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m }

- title: "Limits add up just as requests do."
  answer: >-
    A container without a limit adds nothing to the total, so a pod's limit can be lower than its request.
  name: limits-add-up
  unlisted: true
  explanation: >-
    This pod requests {/workloads/0/requests/cpu = 1250m} of CPU, but its limit adds up to only
    {/workloads/0/limits/cpu = 750m}.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      runtimeClassName: sandbox
      initContainers:
        - name: setup
          image: setup
          resources:
            requests: { cpu: "1" }
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: 500m }
    ---
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: { name: sandbox }
    handler: kata
    overhead:
      podFixed: { cpu: 250m }

- title: "A pod's total limit matters only for quota."
  answer: >-
    The pod has its own cgroup, and the kernel enforces the total there.
  name: pod-limit
  unlisted: true
  explanation: >-
    This pod's `cpu.max` is `{/workloads/0/cgroup/files/cpu.max = 60000 100000}`, and its `memory.max` is
    `{/workloads/0/cgroup/files/memory.max = 335544320}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: 500m, memory: 256Mi }
        - name: logs
          image: logs
          resources:
            limits: { cpu: 100m, memory: 64Mi }

- title: "A pod's `memory.max` is the sum of its containers' limits."
  answer: >-
    If any container has no memory limit, even an init container, the pod as a whole has none.
  name: memory-max
  explanation: >-
    The limits here add up to {/workloads/0/limits/memory = 256Mi}. But `setup` has no limit, so the pod's
    `memory.max` is `{/workloads/0/cgroup/files/memory.max = max}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      initContainers:
        - name: setup
          image: setup
      containers:
        - name: app
          image: app
          resources:
            limits: { memory: 256Mi }

- title: "CPU shares are rounded up."
  answer: >-
    The kubelet rounds CPU shares down.
  name: shares-round
  unlisted: true
  explanation: >-
    A request of 100m works out to 102.4 shares, and `cpu.shares` holds
    {/workloads/0/containers/0/cgroup/files/cpu.shares = 102}.
  options: { cgroup: v1 }
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m }

- title: "The kubelet turns a container's shares into its `cpu.weight`."
  answer: >-
    The container runtime does that, and newer runtimes use a different formula from the kubelet's.
  name: who-converts
  unlisted: true
  explanation: >-
    From the same request, the kubelet gives the pod a weight of {/workloads/0/cgroup/files/cpu.weight = 39}, and
    the runtime gives its container {/workloads/0/containers/0/cgroup/files/cpu.weight = 100}.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "1" }

- title: "Guaranteed pods live in `kubepods-guaranteed.slice`."
  answer: >-
    That slice does not exist. Guaranteed pods are directly under `kubepods.slice`.
  name: guaranteed-slice
  unlisted: true
  explanation: >-
    This {/workloads/0/qosClass = Guaranteed} pod's cgroup is
    `{/workloads/0/cgroup/path = /kubepods.slice/kubepods-pod<uid>.slice}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: db }
    spec:
      containers:
        - name: postgres
          image: postgres
          resources:
            limits: { cpu: "1", memory: 1Gi }

- title: "A pod that requests anything is not BestEffort."
  answer: >-
    Only CPU and memory count towards the QoS class.
  name: any-request
  unlisted: true
  explanation: >-
    This pod requests a GPU and disk space, and is still {/workloads/0/qosClass = BestEffort}.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: train }
    spec:
      containers:
        - name: torch
          image: torch
          resources:
            requests: { ephemeral-storage: 1Gi }
            limits: { nvidia.com/gpu: 1 }

- title: "A request of 0 makes a pod BestEffort."
  answer: >-
    Limits count too. A BestEffort pod has no CPU or memory request or limit above zero.
  name: zero-request
  unlisted: true
  explanation: >-
    This pod requests 0 but has limits, so it is {/workloads/0/qosClass = Burstable}.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "0", memory: "0" }
            limits: { cpu: "1", memory: 1Gi }

- title: "Burstable means that a request is below its limit."
  answer: >-
    Every pod that is neither Guaranteed nor BestEffort is Burstable.
  name: burstable-means
  explanation: >-
    This pod's memory request equals its limit. It is {/workloads/0/qosClass = Burstable} because it has no CPU
    request or limit.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 1Gi }
            limits: { memory: 1Gi }

- title: "Guaranteed needs both requests and limits written on every container."
  answer: >-
    Limits alone are enough, because missing requests are copied from them. Pod-level resources work too.
  name: limits-alone
  explanation: >-
    This pod sets no requests, and is {/workloads/0/qosClass = Guaranteed}.
  open: { view: qos }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: 500m, memory: 1Gi }

- title: "Limits never affect scheduling."
  answer: >-
    A missing request is copied from the limit. That happens before a LimitRange can apply its `defaultRequest`.
  name: default-request
  explanation: >-
    The scheduler reserves {/workloads/0/requests/cpu = 2} CPUs for this pod, not the LimitRange's 100m.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            limits: { cpu: "2" }
    ---
    apiVersion: v1
    kind: LimitRange
    metadata: { name: defaults }
    spec:
      limits:
        - type: Container
          defaultRequest: { cpu: 100m }

- title: "Requests do nothing once a pod runs."
  answer: >-
    Requests decide a pod's share of a busy CPU, its OOM score, and its place in the eviction order.
  name: requests-at-run-time
  explanation: >-
    When both pods are busy, `small` gets {/load/nodes/0/contention/0/cpu = 1013m} of CPU and `large` gets
    {/load/nodes/0/contention/1/cpu = 2987m}.
  options: { scenario: { load: {} } }
  open: { view: cpu }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: small }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 500m }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: large }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 1500m }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "A low request makes a pod hard to schedule, and a high limit stops its bursts."
  answer: >-
    It is the other way round. A high request is hard to schedule, and a low limit causes throttling.
  name: low-request
  unlisted: true
  explanation: >-
    This pod's limit is {/workloads/0/limits/cpu = 16} CPUs, but its request is small. So it fits on
    `{/workloads/0/fit/best/0 = node-a}`, which has {/nodes/0/allocatable/cpu = 4} CPUs.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 10m }
            limits: { cpu: "16" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "MemoryQoS sets `memory.high` to the limit."
  answer: >-
    MemoryQoS sets `memory.high` between the request and the limit.
  name: memory-high
  unlisted: true
  explanation: >-
    Here `memory.high` is `{/workloads/0/containers/0/cgroup/files/memory.high = 1048576000}`, and `memory.max` is
    `{/workloads/0/containers/0/cgroup/files/memory.max = 1153433600}`.
  open: { view: cgroups }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 100Mi }
            limits: { memory: 1100Mi }
    ---
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    featureGates: { MemoryQoS: true }
    memoryThrottlingFactor: 0.9

- title: "A request of 2 CPUs never fits a node with 2 cores."
  answer: >-
    The scheduler compares the request with the node's allocatable CPU, and an equal amount fits.
  name: equal-fits
  unlisted: true
  explanation: >-
    This node reserves no CPU for the system, so all {/nodes/0/allocatable/cpu = 2} CPUs are allocatable, and
    {/workloads/0/placement/placed = 1} pod is scheduled.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "2" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "2", memory: 4Gi, pods: "110" }

- title: "The scheduler picks the node where a pod fits most tightly."
  answer: >-
    By default, the scheduler prefers the node that has the largest share of its CPU and memory left.
  name: tightest-node
  explanation: >-
    This pod fits both nodes, and the scheduler picks `{/workloads/0/fit/best/0 = roomy}`.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: "1", memory: 2Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: snug }
    status:
      allocatable: { cpu: "2", memory: 4Gi, pods: "110" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: roomy }
    status:
      allocatable: { cpu: "16", memory: 32Gi, pods: "110" }

- title: "The scheduler always spreads pods across zones."
  answer: >-
    By default, the scheduler spreads only pods that belong to a controller or a Service, and only as a preference.
  name: always-spreads
  explanation: >-
    `web-2` belongs to neither, so it goes to `{/workloads/0/fit/best/0 = east}`, where `web-1` already runs.
  open: { view: fit, workload: 0 }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web-2, labels: { app: web } }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m, memory: 128Mi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: web-1, labels: { app: web } }
    spec:
      nodeName: east
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m, memory: 128Mi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: east, labels: { topology.kubernetes.io/zone: east } }
    status:
      allocatable: { cpu: "16", memory: 32Gi, pods: "110" }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: west, labels: { topology.kubernetes.io/zone: west } }
    status:
      allocatable: { cpu: "2", memory: 4Gi, pods: "110" }

- title: "Pods cannot use the CPU that a node reserves for the system."
  answer: >-
    By default, reserving CPU only lowers what pods can request, and their share when system services are busy too.
  name: reserved-cpu
  unlisted: true
  explanation: >-
    This node has {/nodes/0/allocatable/cpu = 3} allocatable CPUs. While the system is idle, the pod can use all
    {/load/nodes/0/contention/0/cpu = 4}.
  options: { scenario: { load: {} } }
  open: { view: cpu }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 500m }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "4", memory: 16Gi, pods: "110" }
    ---
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    kubeReserved: { cpu: "1" }

- title: "Allocatable memory is just capacity minus the reservations and the eviction threshold."
  answer: >-
    Memory that is set aside as huge pages is subtracted too.
  name: huge-pages
  unlisted: true
  explanation: >-
    This node reserves nothing for the system, but only {/nodes/0/allocatable/memory = 2972Mi} of its
    {/nodes/0/capacity/memory = 4Gi} is allocatable.
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { memory: 3Gi }
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "2", memory: 4Gi, hugepages-2Mi: 1Gi, pods: "110" }

- title: "`kubectl describe node` shows what is really requested."
  answer: >-
    Before version 1.36, kubectl leaves pod-level resources out of that table.
  name: describe-node
  unlisted: true
  explanation: >-
    kubectl 1.34 prints 0 for this pod's CPU, but the scheduler counts {/nodes/0/requests/cpu = 1500m}.
  options: { kubernetes: "1.34" }
  open: { view: fit }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      nodeName: node-a
      resources:
        limits: { cpu: 1500m, memory: 1Gi }
      containers:
        - name: app
          image: app
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      allocatable: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "The OOM killer always takes BestEffort pods first."
  answer: >-
    The kernel kills the process with the highest score. A Burstable container that uses much more than it requests
    can score higher than a BestEffort one.
  name: oom-by-class
  explanation: >-
    `{/load/nodes/0/oomOrder/0/pod = default/cache}` scores {/load/nodes/0/oomOrder/0/badness = 4456182}, so it is
    killed before the BestEffort pod `{/load/nodes/0/oomOrder/1/pod = default/batch}`, which scores
    {/load/nodes/0/oomOrder/1/badness = 4219600}.
  open: { view: memory }
  manifest: |
    NAME     CPU(cores)   MEMORY(bytes)
    cache    100m         3072Mi
    batch    100m         100Mi
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: cache }
    spec:
      containers:
        - name: redis
          image: redis
          resources:
            requests: { memory: 2Gi }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: batch }
    spec:
      containers:
        - name: job
          image: job
    ---
    apiVersion: v1
    kind: Node
    metadata: { name: node-a }
    status:
      capacity: { cpu: "4", memory: 16Gi, pods: "110" }

- title: "A quota only caps totals."
  answer: >-
    If a quota tracks a CPU or memory request or limit, it also rejects every pod that does not set that value.
  name: quota-requires
  explanation: >-
    None of this quota is used. It still admits {/workloads/0/admission/admittedReplicas = 0} pods, because `app`
    has no memory limit.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: web }
    spec:
      containers:
        - name: app
          image: app
          resources:
            requests: { cpu: 100m }
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: { name: team }
    spec:
      hard: { limits.memory: 100Gi }

- title: "A GPU needs both a request and a limit."
  answer: >-
    A limit alone is enough. The API server rejects a GPU request that has no limit.
  name: gpu-request
  unlisted: true
  explanation: >-
    The API server creates {/workloads/0/admission/admittedReplicas = 1} pod for `limit-only`, and
    {/workloads/1/admission/admittedReplicas = 0} for `request-only`.
  open: { view: breakdown }
  manifest: |
    apiVersion: v1
    kind: Pod
    metadata: { name: limit-only }
    spec:
      containers:
        - name: torch
          image: torch
          resources:
            limits: { nvidia.com/gpu: 1 }
    ---
    apiVersion: v1
    kind: Pod
    metadata: { name: request-only }
    spec:
      containers:
        - name: torch
          image: torch
          resources:
            requests: { nvidia.com/gpu: 1 }

- title: "The VerticalPodAutoscaler's `Auto` mode is the one to use, and changes only requests."
  answer: >-
    `Auto` is deprecated in favour of `Recreate`. In both modes, limits grow in proportion to requests by default.
  name: vpa-limits
  unlisted: true
  explanation: >-
    The autoscaler raises this request to
    {/workloads/0/autoscaling/vertical/result/containers/0/requests/cpu = 400m}, and the limit to
    {/workloads/0/autoscaling/vertical/result/containers/0/limits/cpu = 1200m}.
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
                requests: { cpu: 100m }
                limits: { cpu: 300m }
    ---
    apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: { name: web }
    spec:
      targetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
      updatePolicy: { updateMode: Auto }
    status:
      recommendation:
        containerRecommendations:
          - containerName: app
            target: { cpu: 400m }
