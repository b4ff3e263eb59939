suites!(quantity, yaml, pasted, pods, cgroups, allocatable);
