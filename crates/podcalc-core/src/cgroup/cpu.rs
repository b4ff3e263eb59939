//! Millicores to shares, weights and quotas.

const MILLI_CPU_PER_CPU: i128 = 1000;
const SHARES_PER_CPU: i128 = 1024;
pub const MIN_SHARES: i128 = 2;
const MAX_SHARES: i128 = 262_144;
const MIN_WEIGHT: i128 = 1;
const MAX_WEIGHT: i128 = 10_000;
pub const MIN_QUOTA_MICROS: i128 = 1000;
const MICROS_PER_SECOND: i128 = 1_000_000;

/// What the kernel gives a cgroup that nobody has configured.
pub const DEFAULT_SHARES: i128 = 1024;
pub const DEFAULT_WEIGHT: i128 = 100;

/// `MilliCPUToShares` in `pkg/kubelet/cm/helpers_linux.go`.
#[doc(alias = "MilliCPUToShares")]
pub fn milli_cpu_to_shares(milli_cpu: i128) -> i128 {
    unbounded_shares(milli_cpu).clamp(MIN_SHARES, MAX_SHARES)
}

/// The shares before they are held within the kernel's range.
pub fn unbounded_shares(milli_cpu: i128) -> i128 {
    milli_cpu.saturating_mul(SHARES_PER_CPU) / MILLI_CPU_PER_CPU
}

/// The microseconds of CPU time that a limit allows in each period.
///
/// `MilliCPUToQuota` in `pkg/kubelet/cm/helpers_linux.go`.
#[doc(alias = "MilliCPUToQuota")]
pub fn milli_cpu_to_quota(milli_cpu: i128, period_micros: i128) -> i128 {
    unbounded_quota(milli_cpu, period_micros).max(MIN_QUOTA_MICROS)
}

/// The quota before it is raised to the kernel's minimum.
pub fn unbounded_quota(milli_cpu: i128, period_micros: i128) -> i128 {
    milli_cpu.saturating_mul(period_micros) / MILLI_CPU_PER_CPU
}

/// Rounds a quota up to a whole percent of a CPU, because systemd stores nothing finer.
///
/// Part of `addCPUQuota` in `systemd/common.go` of opencontainers/cgroups.
#[doc(alias = "addCPUQuota")]
pub fn round_quota_for_systemd(quota_micros: i128, period_micros: i128) -> i128 {
    const MICROS_PER_PERCENT: u128 = 10_000;
    let micros_per_second = quota_micros.saturating_mul(MICROS_PER_SECOND) / period_micros;
    let percent = micros_per_second.unsigned_abs().div_ceil(MICROS_PER_PERCENT) as i128;
    quota_micros.max(percent.saturating_mul(period_micros) / 100)
}

/// The linear conversion from shares to `cpu.weight`. The kubelet uses it, and so do runc before 1.3.2 and crun
/// before 1.23.
///
/// `getCPUWeight` in `pkg/kubelet/cm/cgroup_manager_linux.go`.
#[doc(alias = "getCPUWeight")]
pub fn get_cpu_weight(shares: i128) -> i128 {
    MIN_WEIGHT + (shares - MIN_SHARES) * (MAX_WEIGHT - MIN_WEIGHT) / (MAX_SHARES - MIN_SHARES)
}

/// The quadratic conversion from shares to `cpu.weight`, which newer runtimes use for containers.
///
/// `ConvertCPUSharesToCgroupV2Value` in `utils.go` of opencontainers/cgroups.
#[doc(alias = "ConvertCPUSharesToCgroupV2Value")]
pub fn convert_cpu_shares_to_cgroup_v2_value(shares: i128) -> i128 {
    if shares <= MIN_SHARES {
        return MIN_WEIGHT;
    }
    if shares >= MAX_SHARES {
        return MAX_WEIGHT;
    }
    // The curve passes exactly through this point, so one bit of error in `powf` would round up to 101.
    if shares == DEFAULT_SHARES {
        return DEFAULT_WEIGHT;
    }
    let log = (shares as f64).log2();
    let exponent = (log * log + 125.0 * log) / 612.0 - 7.0 / 34.0;
    10_f64.powf(exponent).ceil() as i128
}

/// A cgroup's shares, with the CPU request that they come from.
#[derive(Clone, Copy)]
pub struct CpuShares {
    pub milli_cpu: i128,
    pub shares: i128,
}

impl CpuShares {
    pub const MIN: Self = Self { milli_cpu: 0, shares: MIN_SHARES };

    pub fn of(milli_cpu: i128) -> Self {
        Self { milli_cpu, shares: milli_cpu_to_shares(milli_cpu) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_round_down_and_stay_in_the_kernels_range() {
        assert_eq!([0, 1, 100, 1000, 300_000].map(milli_cpu_to_shares), [2, 2, 102, 1024, 262_144]);
    }

    #[test]
    fn a_quota_scales_with_the_period_and_is_at_least_a_millisecond() {
        assert_eq!(milli_cpu_to_quota(500, 100_000), 50_000);
        assert_eq!(milli_cpu_to_quota(500, 10_000), 5000);
        assert_eq!(milli_cpu_to_quota(5, 100_000), 1000);
    }

    #[test]
    fn systemd_rounds_a_quota_up_to_a_whole_percent() {
        assert_eq!(round_quota_for_systemd(12_300, 100_000), 13_000);
        assert_eq!(round_quota_for_systemd(12_000, 100_000), 12_000);
    }

    #[test]
    fn both_conversions_give_the_published_weights() {
        let shares = [10, 102, 256, 512, 1024, 2048, 4096, 16384, MAX_SHARES];
        assert_eq!(shares.map(get_cpu_weight), [1, 4, 10, 20, 39, 79, 157, 625, 10_000]);
        assert_eq!(shares.map(convert_cpu_shares_to_cgroup_v2_value), [4, 17, 35, 59, 100, 174, 303, 942, 10_000]);
        assert_eq!([1023, 1025].map(convert_cpu_shares_to_cgroup_v2_value), [100, 101]);
    }
}
